#include "simulator/instrument.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_mallocfree.h>

#include "simulator/decode.h"
#include "simulator/functions.h"
#include "simulator/messages.h"
#include "simulator/models.h"

static VgHashTable *blocks;
static struct block *block; /* the one being translated */
static IRSB *out;

/* The one being translated. The bytes in its counts are those accessed so far. */
static struct {
	struct step step;
	struct decoded decoded;
	Addr end;
	Bool loads, stores;
	Bool exit_is_taken; /* of a conditional branch */
} instruction;

#define NUMBER(value) mkIRExpr_HWord((HWord)(value))
#define CALL_IF(guard, helper, arguments) call_if(guard, #helper, (void *)(helper), arguments)

static IRExpr *assign(IRExpr *value)
{
	IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, value));

	addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
	return IRExpr_RdTmp(temporary);
}

/* Gives the old value. */
static IRExpr *increase(ULong *counter, IRExpr *amount)
{
	IRExpr *old = assign(IRExpr_Load(Iend_LE, Ity_I64, NUMBER(counter)));

	addStmtToIRSB(out, IRStmt_Store(Iend_LE, NUMBER(counter),
					assign(IRExpr_Binop(Iop_Add64, old, amount))));
	return old;
}

/* A null guard always holds. */
static void call_if(IRExpr *guard, const HChar *name, void *helper, IRExpr **arguments)
{
	IRDirty *call = unsafeIRDirty_0_N(0, name, helper, arguments);

	if (guard)
		call->guard = guard;
	addStmtToIRSB(out, IRStmt_Dirty(call));
}

struct access {
	IRExpr *address, *guard;
	Int size;
	Bool loads, stores;
};

static Int size_of(const IRExpr *value)
{
	return sizeofIRType(typeOfIRExpr(out->tyenv, value));
}

static struct access access_of(const IRStmt *statement)
{
	switch (statement->tag) {
	case Ist_WrTmp: {
		const IRExpr *value = statement->Ist.WrTmp.data;

		if (value->tag != Iex_Load)
			return (struct access){0};
		return (struct access){value->Iex.Load.addr, .size = size_of(value), .loads = True};
	}
	case Ist_Store:
		return (struct access){statement->Ist.Store.addr,
				       .size = size_of(statement->Ist.Store.data), .stores = True};
	case Ist_LoadG: {
		const IRLoadG *load = statement->Ist.LoadG.details;
		IRType widened, loaded;

		typeOfIRLoadGOp(load->cvt, &widened, &loaded);
		return (struct access){load->addr, load->guard, sizeofIRType(loaded),
				       .loads = True};
	}
	case Ist_StoreG: {
		const IRStoreG *store = statement->Ist.StoreG.details;

		return (struct access){store->addr, store->guard, size_of(store->data),
				       .stores = True};
	}
	case Ist_CAS: {
		const IRCAS *swap = statement->Ist.CAS.details;

		/* A locked add is a load and then a swap, and reads its bytes once. */
		return (struct access){
			swap->addr, .size = size_of(swap->dataLo) * (swap->dataHi ? 2 : 1),
			.loads = instruction.step.counts[EZ_SIM_BYTES_LOADED] == 0, .stores = True};
	}
	case Ist_LLSC: {
		IRExpr *stored = statement->Ist.LLSC.storedata;

		return (struct access){
			statement->Ist.LLSC.addr,
			.size = size_of(stored ? stored : IRExpr_RdTmp(statement->Ist.LLSC.result)),
			.loads = !stored, .stores = !!stored};
	}
	case Ist_Dirty: {
		const IRDirty *call = statement->Ist.Dirty.details;

		return (struct access){call->mAddr, call->guard, call->mSize,
				       .loads = call->mFx == Ifx_Read || call->mFx == Ifx_Modify,
				       .stores = call->mFx == Ifx_Write || call->mFx == Ifx_Modify};
	}
	default:
		return (struct access){0};
	}
}

static void add_size(struct access access, enum ez_sim_counter counter)
{
	CALL_IF(access.guard, add_count,
		mkIRExprVec_3(NUMBER(instruction.step.function), NUMBER(counter),
			      NUMBER(access.size)));
}

static void count_bytes(struct access access, enum ez_sim_counter counter)
{
	if (access.guard)
		add_size(access, counter);
	else
		instruction.step.counts[counter] += (UShort)access.size;
}

static void count_access(struct access access)
{
	if (access.loads)
		count_bytes(access, EZ_SIM_BYTES_LOADED);
	if (access.stores)
		count_bytes(access, EZ_SIM_BYTES_STORED);
	if (!models_on || !access.address)
		return;
	IRExpr **arguments = mkIRExprVec_3(NUMBER(instruction.step.function), access.address,
					   NUMBER(access.size));

	if (instruction.decoded.bypasses_caches)
		add_size(access, EZ_SIM_MEMORY_BYTES);
	else if (access.stores)
		CALL_IF(access.guard, model_store, arguments);
	else
		CALL_IF(access.guard, model_load, arguments);
}

static void begin_instruction(const IRSB *in, Int mark)
{
	Addr address = in->stmts[mark]->Ist.IMark.addr;
	UInt length = in->stmts[mark]->Ist.IMark.len;

	instruction.step = (struct step){
		.address = address, .function = function_at(address, instruction.step.function)};
	instruction.decoded = length ? decode((const UChar *)address) : (struct decoded){0};
	instruction.end = address + length;
	/* It is one load however Valgrind splits it, and a rep instruction exits before its first.
	 */
	instruction.loads = instruction.stores = False;
	for (Int i = mark + 1; i < in->stmts_used && in->stmts[i]->tag != Ist_IMark; i++) {
		struct access access = access_of(in->stmts[i]);

		instruction.loads |= access.loads;
		instruction.stores |= access.stores;
	}
}

/* Records what the instruction has done if it goes on to that address. */
static struct step *add_step(Addr next, Bool taken)
{
	struct step *step = &block->steps[block->step_count++];
	struct decoded decoded = instruction.decoded;

	*step = instruction.step;
	/* It faults, or has more to do: rep comes back for each element. */
	if (next == step->address && decoded.branch == NO_BRANCH)
		return step;
	step->counts[EZ_SIM_INSTRUCTIONS] = 1;
	step->counts[EZ_SIM_LOADS] = instruction.loads;
	step->counts[EZ_SIM_STORES] = instruction.stores;
	step->counts[EZ_SIM_CONDITIONAL] = decoded.branch == CONDITIONAL_BRANCH;
	step->counts[EZ_SIM_TAKEN] = decoded.branch == CONDITIONAL_BRANCH && taken;
	step->counts[EZ_SIM_UNCONDITIONAL] = decoded.branch == UNCONDITIONAL_BRANCH;
	step->counts[decoded.is_double ? EZ_SIM_FLOPS_DOUBLE : EZ_SIM_FLOPS_SINGLE] =
		(UShort)decoded.flops;
	step->counts[EZ_SIM_FLOPS_VECTOR] = decoded.is_vector ? (UShort)decoded.flops : 0;
	return step;
}

static Addr constant_or_0(const IRExpr *value)
{
	Bool is_word = value->tag == Iex_Const && value->Iex.Const.con->tag == Ico_U64;

	return is_word ? value->Iex.Const.con->Ico.U64 : 0;
}

static void count_exit(const IRStmt *exit)
{
	Addr next = exit->Ist.Exit.dst->Ico.U64;
	IRExpr *exits = assign(IRExpr_Unop(Iop_1Uto64, exit->Ist.Exit.guard));

	instruction.exit_is_taken =
		next != instruction.end ||
		(constant_or_0(out->next) == instruction.end && !instruction.decoded.negated);
	struct step *step = add_step(next, instruction.exit_is_taken);

	step->is_exit = True;
	increase(&step->exits, exits);
	if (models_on && instruction.decoded.branch == CONDITIONAL_BRANCH) {
		IRExpr *taken =
			assign(IRExpr_Binop(Iop_Xor64, exits, NUMBER(!instruction.exit_is_taken)));

		CALL_IF(NULL, model_conditional_branch,
			mkIRExprVec_3(NUMBER(step->function), NUMBER(step->address), taken));
	}
}

static void begin_block(const IRSB *in)
{
	SizeT steps = 0;

	for (Int i = 0; i < in->stmts_used; i++)
		steps += in->stmts[i]->tag == Ist_IMark || in->stmts[i]->tag == Ist_Exit;
	block = VG_(calloc)("ezpm.block", 1, sizeof(*block) + steps * sizeof(struct step));
	instruction.step.function = NULL;

	IRExpr *runs = increase(&block->runs, NUMBER(1));

	CALL_IF(assign(IRExpr_Binop(Iop_CmpEQ64, runs, NUMBER(0))), mark_pending,
		mkIRExprVec_1(NUMBER(block)));
	addStmtToIRSB(out, IRStmt_Store(Iend_LE, NUMBER(&running_block), NUMBER(block)));
}

static void end_block(void)
{
	const struct step *last = add_step(constant_or_0(out->next), !instruction.exit_is_taken);
	Bool is_indirect = last->counts[EZ_SIM_UNCONDITIONAL] && out->next->tag != Iex_Const;

	if (models_on && is_indirect && out->jumpkind != Ijk_Ret)
		CALL_IF(NULL, model_indirect_branch,
			mkIRExprVec_3(NUMBER(last->function), NUMBER(last->address), out->next));
	if (out->jumpkind == Ijk_NoDecode)
		CALL_IF(NULL, note_unknown_instruction, mkIRExprVec_1(NUMBER(last->address)));
}

static IRSB *instrument(const IRSB *in)
{
	Int i = 0;

	out = deepCopyIRSBExceptStmts(in);
	/* What comes before the first instruction is Valgrind's own. */
	while (in->stmts[i]->tag != Ist_IMark)
		addStmtToIRSB(out, in->stmts[i++]);
	begin_block(in);
	for (Int first = i; i < in->stmts_used; i++) {
		IRStmt *statement = in->stmts[i];

		if (statement->tag == Ist_IMark) {
			if (i > first)
				add_step(instruction.end, False);
			begin_instruction(in, i);
		} else if (statement->tag == Ist_Exit) {
			count_exit(statement);
		}
		addStmtToIRSB(out, statement);
		count_access(access_of(statement));
	}
	end_block();
	return out;
}

/*
 * Valgrind shows a tool the code only after its optimizer has dropped loads and decided branches.
 * So the linker sends the call of the optimizer here (see local.am), and the counting goes in
 * first.
 */
IRSB *__real_do_iropt_BB(IRSB *code, void *specialize, void *is_precise, VexRegisterUpdates updates,
			 Addr address, VexArch arch);
IRSB *__wrap_do_iropt_BB(IRSB *code, void *specialize, void *is_precise, VexRegisterUpdates updates,
			 Addr address, VexArch arch);
IRSB *__wrap_do_iropt_BB(IRSB *code, void *specialize, void *is_precise, VexRegisterUpdates updates,
			 Addr address, VexArch arch)
{
	return __real_do_iropt_BB(instrument(code), specialize, is_precise, updates, address, arch);
}

/* By now the optimizer has worked out the addresses that the code puts in registers. */
static void note_references(const IRSB *code, const VexGuestLayout *layout,
			    struct function *function)
{
	for (Int i = 0; i < code->stmts_used; i++) {
		const IRStmt *statement = code->stmts[i];

		if (statement->tag == Ist_Put && statement->Ist.Put.offset != layout->offset_IP)
			note_reference(function, constant_or_0(statement->Ist.Put.data));
	}
	note_reference(function, constant_or_0(code->next));
}

IRSB *keep_block(VgCallbackClosure *closure, IRSB *code, const VexGuestLayout *layout,
		 const VexGuestExtents *extents, const VexArchInfo *arch, IRType guest_word,
		 IRType host_word)
{
	(void)extents, (void)arch, (void)guest_word, (void)host_word;
	tl_assert(block);
	if (!blocks)
		blocks = VG_(HT_construct)("ezpm.blocks");
	block->address = closure->nraddr;
	VG_(HT_add_node)(blocks, block);
	if (instruction.step.function)
		note_references(code, layout, instruction.step.function);
	return code;
}

void discard_block(Addr address, VexGuestExtents extents)
{
	(void)extents;
	add_pending_blocks();
	VG_(free)(VG_(HT_remove)(blocks, address));
}
