"""memory_query.py LOOPS SMI: prints the median microseconds of each kind of query, as JSON. Run it in a rig tree."""

import ctypes
import importlib
import json
import statistics
import sys
import time

BATCHES, CALLS = 201, 200


def main() -> None:
    gpuready = importlib.import_module("gpuready")
    library = importlib.import_module("gpuready._core").library
    loops, smi = ctypes.CDLL(sys.argv[1]), ctypes.CDLL(sys.argv[2])
    loops.repeat_smi.restype = loops.repeat_meter.restype = ctypes.c_uint64
    meter = ctypes.c_void_p()
    library.gpuready_meter_open(0, None, ctypes.byref(meter))
    assert meter and smi.rsmi_init(ctypes.c_uint64(0)) == 0

    def repeat_python() -> int:
        for _ in range(CALLS):
            free, total = gpuready.mem_get_info()
        return int(total - free)

    queries = {
        "smi": lambda: loops.repeat_smi(smi.rsmi_dev_memory_usage_get, CALLS),
        "c": lambda: loops.repeat_meter(library.gpuready_meter_read, meter, CALLS),
        "python": repeat_python,
    }
    times: dict[str, list[float]] = {name: [] for name in queries}
    answers = set()
    for _ in range(BATCHES):
        for name, query in queries.items():
            start = time.perf_counter()
            answers.add(query())
            times[name].append((time.perf_counter() - start) * 1e6 / CALLS)
    assert len(answers) == 1 and 0 not in answers, answers
    print(json.dumps({name: statistics.median(runs) for name, runs in times.items()}))


if __name__ == "__main__":
    main()
