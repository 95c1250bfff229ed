#include "go_asm.h"
#include "textflag.h"

#define WIDTH 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define FOLD(OP) VEXTRACTF64X4 $1, Z0, Y1; OP Y1, Y0, Y0; FOLD256(OP)
#define WRITE_LOW_BYTES VPMOVDB Z1, (DI)

#define EVENS_AND_ODDS \
	VMOVAPS  Z8, Z2; \
	VMOVAPS  Z9, Z3; \
	VPERMI2D Z1, Z0, Z2; \
	VPERMI2D Z1, Z0, Z3

DATA evensAndOdds<>+0(SB)/8, $0x0e0c0a0806040200
DATA evensAndOdds<>+8(SB)/8, $0x1e1c1a1816141210
DATA evensAndOdds<>+16(SB)/8, $0x0f0d0b0907050301
DATA evensAndOdds<>+24(SB)/8, $0x1f1d1b1917151311
GLOBL evensAndOdds<>(SB), RODATA|NOPTR, $32

// func vectorAVX512(job *vectorJob, op vectorOp)
TEXT ·vectorAVX512(SB), NOSPLIT, $0-9
	MOVQ      job+0(FP), AX
	MOVBQZX   op+8(FP), BX
	VPMOVZXBD evensAndOdds<>+0(SB), Z8
	VPMOVZXBD evensAndOdds<>+16(SB), Z9

#include "vector_amd64.h"
