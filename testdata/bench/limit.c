// Prints how many float32 operations a second one core does in a bare loop of multiply-adds.
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
enum { LANES = 16 };
#elif defined(__AVX2__)
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif
enum { SUMS = 12, STEPS = 2000000, TRIALS = 500 };

typedef float vector __attribute__((vector_size(4 * LANES)));

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}

int main(void) {
	static volatile vector factor, kept;
	vector sums[SUMS];
	for (int i = 0; i < SUMS; i++) sums[i] = kept + 1.0f * i;
	double began = now();
	for (int trial = 0; trial < TRIALS; trial++) {
		vector x = factor + 0.37f;
		for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 12
			for (int i = 0; i < SUMS; i++) sums[i] = sums[i] * x + x;
		}
		for (int i = 0; i < SUMS; i++) kept = sums[i];
	}
	printf("%.0f\n", 2.0 * LANES * SUMS * STEPS * TRIALS / (now() - began));
}
