"""Holds the top-down shares against the vendors' metric files, on made-up counts.

Usage: top_down_lists.py PMU_EVENTS_FOLDER TOP_DOWN_SHARES
Each count goes to libezpm under the code that the vendor lists, so a wrong code fails too.
"""
import glob
import json
import random
import re
import subprocess
import sys

# libezpm's row, the stepping, the PMU, the vendor's folder, and the slots of a cycle
CASES = [
    ("icl", 0, "cpu", "x86/icelake", 5),
    ("icx", 0, "cpu", "x86/icelakex", 5),
    ("spr", 0, "cpu", "x86/sapphirerapids", 6),
    ("emr", 0, "cpu", "x86/emeraldrapids", 6),
    ("gnr", 0, "cpu", "x86/graniterapids", 6),
    ("adl_glc", 0, "cpu_core", "x86/alderlake", 6),
    ("adl_grt", 0, "cpu_atom", "x86/alderlake", 5),
    ("adl_n", 0, "cpu", "x86/alderlaken", 5),
    ("mtl_rwc", 0, "cpu_core", "x86/meteorlake", 6),
    ("mtl_cmt", 0, "cpu_atom", "x86/meteorlake", 6),
    ("lnl_lnc", 0, "cpu_core", "x86/lunarlake", 8),
    ("lnl_skt", 0, "cpu_atom", "x86/lunarlake", 8),
    ("lnl_skt", 0, "cpu_lowpower", "x86/arrowlake", 6),
    ("ptl_cgc", 0, "cpu_core", "x86/pantherlake", 8),
    ("ptl_dkt", 0, "cpu_atom", "x86/pantherlake", 8),
    ("srf", 0, "cpu", "x86/sierraforest", 6),
    ("cwf", 0, "cpu", "x86/clearwaterforest", 8),
    ("amd64_fam19h_zen4", 0, "cpu", "x86/amdzen4", 6),
    ("amd64_fam1ah_zen5", 0, "cpu", "x86/amdzen5", 8),
    ("arm_v1", 0, "cpu", "arm64/arm/neoverse-v1", 8),
    ("arm_v2", 0, "cpu", "arm64/arm/neoverse-n2-v2", 8),
    ("arm_n2", 2, "cpu", "arm64/arm/neoverse-n2-v2", 5),
    ("arm_n2", 3, "cpu", "arm64/arm/neoverse-n2-v2", 5),
]

# These lists have events and no top-down metrics, so the nearest older core lends its own.
METRICS_FROM = {
    ("x86/arrowlake", "cpu_lowpower"): ("x86/meteorlake", "cpu_atom"),
    ("x86/pantherlake", "cpu_core"): ("x86/lunarlake", "cpu_core"),
    ("x86/pantherlake", "cpu_atom"): ("x86/lunarlake", "cpu_atom"),
    ("x86/clearwaterforest", "cpu"): ("x86/lunarlake", "cpu_atom"),
}

METRICS = {
    "retiring": "tma_retiring retiring",
    "bad-speculation": "tma_bad_speculation bad_speculation",
    "front-end-bound": "tma_frontend_bound frontend_bound",
    "back-end-bound": "tma_backend_bound backend_bound",
    "smt-contention": "smt_contention",
    "memory-bound": "tma_memory_bound backend_bound_memory backend_bound_by_memory",
    "core-bound": "tma_core_bound backend_bound_cpu backend_bound_by_cpu",
}

# For Intel's metrics register and fixed counters: the same event on a general counter
GENERAL = {
    "topdown-retiring": "uops_retired.slots",
    "topdown-fe-bound": "idq_bubbles.core idq_uops_not_delivered.core",
    "topdown-be-bound": "topdown.backend_bound_slots",
    "topdown-mem-bound": "topdown.memory_bound_slots",
    "topdown.slots": "topdown.slots_p",
    "cpu_clk_unhalted.core": "cpu_clk_unhalted.core_p",
    "topdown_fe_bound.all": "topdown_fe_bound.all_p topdown_fe_bound.all",
    "topdown_retiring.all": "topdown_retiring.all_p topdown_retiring.all",
}


def read_lists(folder, pmu):
    """Returns each event's code, and each metric's formula."""
    codes, metrics = {}, {}
    shared = glob.glob(f"{sys.argv[1]}/arch/arm64/*.json") if "arm64" in folder else []
    for path in shared + glob.glob(f"{sys.argv[1]}/arch/{folder}/*.json"):
        with open(path, encoding="utf-8") as file:
            entries = [each for each in json.load(file) if isinstance(each, dict)]
        for entry in entries:
            if entry.get("Unit", pmu) != pmu:
                continue
            if "MetricExpr" in entry:
                metrics[entry.get("MetricName", entry.get("ArchStdEvent"))] = entry["MetricExpr"]
            elif "EventCode" in entry and "EventName" in entry:
                event, mask, least, edge = (
                    int(entry.get(key, "0").split(",")[0], 0)
                    for key in ("EventCode", "UMask", "CounterMask", "EdgeDetect"))
                if "amd" in folder:
                    event = event >> 8 << 32 | event & 255
                codes[entry["EventName"].lower()] = event | mask << 8 | edge << 18 | least << 24
    return codes, metrics


class Machine:
    """Makes up each count when a formula first asks for it."""

    def __init__(self, row, stepping, pmu, folder, width):
        self.codes = read_lists(folder, pmu)[0]
        self.metrics = read_lists(*METRICS_FROM.get((folder, pmu), (folder, pmu)))[1]
        self.width = width
        self.midr = 0x410FD490 + stepping if row == "arm_n2" else 0
        self.counts = {}

    def make_up(self, name):
        slots = 1e6 * self.width
        if re.match("cpu_cycles|ls_not_halted_cyc|cpu_clk_unhalted", name):
            return 1e6
        if name == "topdown.slots_p":
            return slots
        if re.search("dropping|clears|br_mis_pred", name):
            return random.randint(1000, 5000)
        if name in ("op_spec", "de_src_op_disp.all", "stall_slot", "stall_slot_frontend"):
            return round(slots * random.uniform(0.3, 0.4))
        return round(slots * random.uniform(0.1, 0.25))

    def value(self, name):
        if name in self.metrics:
            return self.evaluate(self.metrics[name])
        # Each of these two is what the other shares leave.
        if name == "topdown-bad-spec":
            return self.evaluate("topdown.slots - topdown\\-fe\\-bound - topdown\\-be\\-bound"
                                 " - topdown\\-retiring")
        if name.endswith(".smt_contention"):
            return self.evaluate("total_dispatch_slots * (1 - frontend_bound - backend_bound"
                                 " - bad_speculation - retiring)")
        name = next(each for each in GENERAL.get(name, name).split() if each in self.codes)
        return self.counts.setdefault(self.codes[name], self.make_up(name))

    def evaluate(self, formula):
        formula = re.sub(r"cpu(?:_\w+)?@([^@]+)@", r"\1", formula.lower())
        formula = formula.replace("#slots", str(self.width))
        formula = re.sub(r"\b(?!(?:if|else|max|d_ratio|strcmp_cpuid_str)\b)[a-z](?:[\w.]|\\-)*",
                         lambda name: repr(self.value(name[0].replace("\\", ""))), formula)
        return eval(formula, {"d_ratio": lambda a, b: a / b,
                              "strcmp_cpuid_str": lambda midr: self.midr >= midr})


def check(case):
    machine = Machine(*case)
    for _ in range(20):
        machine.counts = {}
        wanted = {share: machine.value(name) / (100 if "arm" in case[0] else 1)
                  for share, names in METRICS.items() for name in names.split()
                  if name in machine.metrics}
        # An E-core's "core bound" is no counterpart of memory, and means something else.
        if "memory-bound" not in wanted:
            wanted.pop("core-bound", None)
        counts = [f"{code:x}={count}" for code, count in machine.counts.items()]
        printed = subprocess.check_output([sys.argv[2], *map(str, case[:3]), *counts], text=True)
        got = {share: float(value) for share, value in re.findall(r"(\S+)=(\S+)", printed)}
        assert len(wanted) >= 4 and got.keys() == wanted.keys(), (case, got, wanted)
        assert all(abs(got[share] - max(wanted[share], 0)) < 1e-5 for share in got), (case, got, wanted)
    print(*case[:3], "agrees in", len(wanted), "shares")


random.seed(1)
if not glob.glob(f"{sys.argv[1]}/arch/x86/pantherlake"):
    print("SKIPPED: these lists are older than the CPUs that the formulas cover")
    sys.exit(77)
for each in CASES:
    check(each)
