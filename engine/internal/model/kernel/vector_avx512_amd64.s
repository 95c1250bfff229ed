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

// func vectorAVX512(job *vectorJob, op vectorOp)
TEXT ·vectorAVX512(SB), NOSPLIT, $0-9
	MOVQ    job+0(FP), AX
	MOVBQZX op+8(FP), BX

#include "vector_amd64.h"
