#include "textflag.h"

DATA one<>(SB)/4, $0x3f800000
GLOBL one<>(SB), RODATA|NOPTR, $4

// REPEL takes the vector registers to work in.
#define REPEL(x0, y0, pushX, pushY, closeness, ones, dx, dy, weight, q) \
	MOVQ         x+0(FP), DI;                     \
	MOVQ         sources_base+8(FP), SI;          \
	MOVQ         sources_len+16(FP), CX;          \
	VMOVUPS      (DI), x0;                        \
	VMOVUPS      64(DI), y0;                      \
	VXORPS       pushX, pushX, pushX;             \
	VXORPS       pushY, pushY, pushY;             \
	VXORPS       closeness, closeness, closeness; \
	VBROADCASTSS one<>(SB), ones;                 \
	TESTQ        CX, CX;                          \
	JZ           done;                            \
next:                                          \
	VBROADCASTSS (SI), dx;                        \
	VBROADCASTSS 4(SI), dy;                       \
	VBROADCASTSS 8(SI), weight;                   \
	VSUBPS       dx, x0, dx;                      \
	VSUBPS       dy, y0, dy;                      \
	VMOVAPS      ones, q;                         \
	VFMADD231PS  dx, dx, q;                       \
	VFMADD231PS  dy, dy, q;                       \
	VDIVPS       q, ones, q;                      \
	VMULPS       q, weight, weight;               \
	VADDPS       weight, closeness, closeness;    \
	VMULPS       q, weight, weight;               \
	VFMADD231PS  dx, weight, pushX;               \
	VFMADD231PS  dy, weight, pushY;               \
	ADDQ         $12, SI;                         \
	DECQ         CX;                              \
	JNZ          next;                            \
done:                                          \
	VMOVUPS      pushX, 128(DI);                  \
	VMOVUPS      pushY, 192(DI);                  \
	VMOVUPS      closeness, 256(DI);              \
	VZEROUPPER;                                   \
	RET

// func repelAVX512(x *float32, sources []source)
TEXT ·repelAVX512(SB), NOSPLIT, $0-32
	REPEL(Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9)

// func repelAVX2(x *float32, sources []source)
TEXT ·repelAVX2(SB), NOSPLIT, $0-32
	REPEL(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9)

// func attractAVX2(p *Point, edges []edge, points []Point) (x, y float32)
// A register holds four points, x and y in turn. Plain loads beat the gather instruction.
TEXT ·attractAVX2(SB), NOSPLIT, $0-64
	MOVQ         p+0(FP), AX
	MOVQ         edges_base+8(FP), SI
	MOVQ         edges_len+16(FP), CX
	MOVQ         points_base+32(FP), DI
	VBROADCASTSD (AX), Y0
	VBROADCASTSS one<>(SB), Y1
	VXORPS       Y2, Y2, Y2        // pull
	SHRQ         $2, CX
	JZ           done

next:
	PREFETCHT0  2048(SI)           // the next points' edges follow
	MOVL        (SI), R8
	MOVL        8(SI), R9
	MOVL        16(SI), R10
	MOVL        24(SI), R11
	VMOVSD      (DI)(R8*8), X3
	VMOVHPS     (DI)(R9*8), X3, X3
	VMOVSD      (DI)(R10*8), X4
	VMOVHPS     (DI)(R11*8), X4, X4
	VINSERTF128 $1, X4, Y3, Y3
	VSUBPS      Y3, Y0, Y3         // dx, dy
	VMULPS      Y3, Y3, Y4
	VPERMILPS   $0xb1, Y4, Y5
	VADDPS      Y5, Y4, Y4
	VADDPS      Y1, Y4, Y4         // 1 + |d|², twice
	VMOVSHDUP   (SI), Y5           // weight, twice
	VDIVPS      Y4, Y5, Y5
	VFMADD231PS Y3, Y5, Y2
	ADDQ        $32, SI
	DECQ        CX
	JNZ         next

done:
	VEXTRACTF128 $1, Y2, X3
	VADDPS       X3, X2, X2
	VMOVHLPS     X2, X2, X3
	VADDPS       X3, X2, X2
	VMOVSS       X2, x+56(FP)
	VEXTRACTPS   $1, X2, y+60(FP)
	VZEROUPPER
	RET
