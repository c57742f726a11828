/* gpuready's C interface. It is C99, its ABI only grows, and docs/c-api.md has the questions and their options.
 *
 * Every function may be called from any thread, though not while another changes the process's environment. None
 * prints, sets a variable or lets an exception out. Text is UTF-8, and lives as long as the answer that it came from.
 */
#ifndef GPUREADY_H
#define GPUREADY_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(GPUREADY_BUILDING)
#define GPUREADY_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GPUREADY_API __attribute__((visibility("default")))
#else
#define GPUREADY_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The same as the program's exit status. */
#define GPUREADY_OK 0
#define GPUREADY_NO 1    /* the answer is no, such as no possible plan */
#define GPUREADY_ERROR 2 /* a wrong question or option, unreadable input, or no memory */

typedef struct gpuready_answer gpuready_answer;

/* Such as "0.1.0". */
GPUREADY_API const char* gpuready_version(void);

/* Asks what the command of that name would answer: "list", "plan", "env" and so on. `options` is NULL, or a list that
 * ends in NULL of the command's options without their dashes, such as {"gpu=RX 6800", "os=windows", NULL}.
 * Pass the answer to gpuready_free. It is NULL only when memory ran out, and every function below accepts that. */
GPUREADY_API gpuready_answer* gpuready_ask(const char* question, const char* const* options);
GPUREADY_API void gpuready_free(gpuready_answer* answer);

GPUREADY_API int gpuready_status(const gpuready_answer* answer);
/* What went wrong and what to do about it; NULL under GPUREADY_OK. */
GPUREADY_API const char* gpuready_error(const gpuready_answer* answer);
/* What the command prints under --json; NULL under GPUREADY_ERROR. */
GPUREADY_API const char* gpuready_json(const gpuready_answer* answer);

/* These count from 0 and give NULL past the last. */
GPUREADY_API const char* gpuready_warning(const gpuready_answer* answer, size_t index);
/* The variables that "env" would change. The caller sets them, before the GPU runtime starts. A variable whose value
 * is NULL is to be unset. */
GPUREADY_API const char* gpuready_variable_name(const gpuready_answer* answer, size_t index);
GPUREADY_API const char* gpuready_variable_value(const gpuready_answer* answer, size_t index);
GPUREADY_API const char* gpuready_variable_reason(const gpuready_answer* answer, size_t index);

/* A meter gives one device's free memory, counting every process. */
typedef struct gpuready_meter gpuready_meter;
typedef struct gpuready_memory {
  uint64_t free_bytes;
  uint64_t total_bytes;
} gpuready_memory;

/* Opens a meter on the GPU or partition that torch calls `device` under the variables that are set now. Options of the
 * form "variable=NAME=value" stand for those variables, and "pci-address=0000:03:00.0" for `device`. Pass the answer
 * to gpuready_free: its JSON has `pci_address` and `partition`, or else its error says why *meter is NULL. */
GPUREADY_API gpuready_answer* gpuready_meter_open(int device, const char* const* options, gpuready_meter** meter);
/* Asks the driver afresh, and gives GPUREADY_OK or GPUREADY_ERROR. Threads may share a meter, and it survives fork. */
GPUREADY_API int gpuready_meter_read(const gpuready_meter* meter, gpuready_memory* memory);
/* No other thread may be reading it. Accepts NULL. */
GPUREADY_API void gpuready_meter_close(gpuready_meter* meter);

/* HIP on Windows counts only the calling process. A correction takes other programs' share off its free memory. */
typedef struct gpuready_correction gpuready_correction;
/* Gives GPUREADY_OK and the bytes in use on the whole device, such as a meter's total less its free. */
typedef int (*gpuready_use_source)(void* context, uint64_t* used_bytes);

/* `source` is called at most once a second, by one thread at a time. NULL if `source` is, or if memory ran out. */
GPUREADY_API gpuready_correction* gpuready_correction_open(gpuready_use_source source, void* context);
/* Corrects what hipMemGetInfo has just given. Under GPUREADY_NO the source had no answer, and *memory is unchanged. */
GPUREADY_API int gpuready_correction_apply(gpuready_correction* correction, gpuready_memory* memory);
/* No other thread may be applying it. Accepts NULL. */
GPUREADY_API void gpuready_correction_close(gpuready_correction* correction);

#ifdef __cplusplus
}
#endif

#endif
