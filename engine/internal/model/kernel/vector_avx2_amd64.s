#include "go_asm.h"
#include "textflag.h"

#define WIDTH 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define FOLD(OP) FOLD256(OP)

#define EVENS_AND_ODDS \
	VSHUFPS $0x88, Y1, Y0, Y2; \
	VSHUFPS $0xdd, Y1, Y0, Y3; \
	VPERMPD $0xd8, Y2, Y2; \
	VPERMPD $0xd8, Y3, Y3

#define WRITE_LOW_BYTES \
	VPSLLD       $24, Y1, Y1; \
	VPSRAD       $24, Y1, Y1; \
	VEXTRACTI128 $1, Y1, X2; \
	VPACKSSDW    X2, X1, X1; \
	VPACKSSWB    X1, X1, X1; \
	VMOVQ        X1, (DI)

// func vectorAVX2(job *vectorJob, op vectorOp)
TEXT ·vectorAVX2(SB), NOSPLIT, $0-9
	MOVQ    job+0(FP), AX
	MOVBQZX op+8(FP), BX

#include "vector_amd64.h"

// func roundPairsAVX2(pairs *uint32, x *float32, n int, scale float32)
TEXT ·roundPairsAVX2(SB), NOSPLIT, $0-28
	MOVQ         pairs+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSS scale+24(FP), Y2

sixteen:
	VMULPS    (SI), Y2, Y0
	VMULPS    32(SI), Y2, Y1
	VCVTPS2DQ Y0, Y0
	VCVTPS2DQ Y1, Y1
	VPACKSSDW Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $32, DI
	SUBQ      $16, CX
	JGT       sixteen
	VZEROUPPER
	RET
