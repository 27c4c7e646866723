"""Prints a CPU's core events as perf's own build encodes them: P|E NAME CONFIG CONFIG1.

Usage: jevents_encodings.py PMU_EVENTS_FOLDER ARCHITECTURE MODEL_FOLDER
"""
import glob
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import jevents  # noqa: E402

# Where x86's drivers put each term: pairs of the first bit and the number of bits.
FIELDS: dict[str, list[tuple[int, int]]] = {
    "event": [(0, 8), (32, 4)],
    "umask": [(8, 8), (40, 8)],
    "edge": [(18, 1)],
    "any": [(21, 1)],
    "inv": [(23, 1)],
    "cmask": [(24, 8)],
}


def encode(terms: str, x86: bool) -> tuple[int, int]:
    config = config1 = 0
    for term in terms.split(","):
        name, text = term.split("=")
        value = int(text, 0)
        if name in ("offcore_rsp", "frontend", "ldlat"):
            config1 = value
        elif name != "period":
            for first, bits in FIELDS[name] if x86 else [(0, 64)]:
                config |= (value & (1 << bits) - 1) << first
                value >>= bits
    return config, config1


def main(lists: str, architecture: str, model: str) -> None:
    jevents.preprocess_arch_std_files(f"{lists}/arch/{architecture}")
    for path in glob.glob(f"{lists}/arch/{architecture}/{model}/*.json"):
        if "metric" in path.rsplit("/", 1)[1] or "uncore" in path.rsplit("/", 1)[1]:
            continue
        for event in jevents.read_json_events(path, ""):
            if event.name and event.pmu in ("default_core", "cpu_core", "cpu_atom"):
                config, config1 = encode(event.event, architecture == "x86")
                core = "E" if event.pmu == "cpu_atom" else "P"
                print(f"{core} {event.name} {config:#x} {config1:#x}")


main(*sys.argv[1:])
