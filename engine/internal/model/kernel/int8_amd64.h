// The 8-bit product without VNNI. Widening each product to 32 bits would take a second multiplication,
// so a run of steps is first added up in 16 bits. Those sums wrap around, and are right once the part
// that comes from inputZero has been taken off: see runValues. A row of sums is two vectors of WIDTH bytes:
// half a panel with AVX2, and a whole one with AVX-512.
//
//	AX        the tile
//	SI        the first row of a
//	BX, R14   b, and the byte offset of the half panel within a step
//	CX, DX    steps left, and rows left
//	R8, R9    the 32-bit sums, and the parts that come from inputZero; both are on the stack
//	R10, R11  the first row of start, and of c
//	R12, R13  the address to prefetch, and the rows' scales
//	DI, R15   scratch

#define ROW_BYTES (4*const_blockWords)
#define STEP_BYTES (4*const_Panel)
#define SUMS_BYTES (6*2*WIDTH)

#define ROWS1(F, step) F(step, 0, V0, V1)
#define ROWS2(F, step) ROWS1(F, step); F(step, 1, V2, V3)
#define ROWS3(F, step) ROWS2(F, step); F(step, 2, V4, V5)
#define ROWS4(F, step) ROWS3(F, step); F(step, 3, V6, V7)
#define ROWS5(F, step) ROWS4(F, step); F(step, 4, V8, V9)
#define ROWS6(F, step) ROWS5(F, step); F(step, 5, V10, V11)

#define CLEAR(step, row, left, right) \
	VMOVAPS A0, (2*WIDTH*row)(R8); \
	VMOVAPS A0, (2*WIDTH*row+WIDTH)(R8)

#define BEGIN_RUN(step, row, left, right) \
	VPBROADCASTD (ROW_BYTES*row)(SI), A0; \
	VPMADDUBSW   B0, A0, left; \
	VPMADDUBSW   B1, A0, right

#define MULTIPLY(step, row, left, right) \
	VPBROADCASTD (ROW_BYTES*row+4*step)(SI), A0; \
	VPMADDUBSW   B0, A0, SPARE; \
	VPMADDUBSW   B1, A0, A0; \
	VPADDW       SPARE, left, left; \
	VPADDW       A0, right, right

#define END_RUN(step, row, left, right) \
	VPSUBW   B0, left, left; \
	VPSUBW   B1, right, right; \
	VPMADDWD A0, left, left; \
	VPMADDWD A0, right, right; \
	VPADDD   (2*WIDTH*row)(R8), left, left; \
	VPADDD   (2*WIDTH*row+WIDTH)(R8), right, right; \
	VMOVAPS  left, (2*WIDTH*row)(R8); \
	VMOVAPS  right, (2*WIDTH*row+WIDTH)(R8)

#define SCALE_AND_WRITE(step, row, left, right) \
	VBROADCASTSS (4*row)(R13), A0; \
	VCVTDQ2PS    left, left; \
	VCVTDQ2PS    right, right; \
	VMULPS       B0, left, left; \
	VMULPS       B1, right, right; \
	VFMADD213PS  (R15), A0, left; \
	VFMADD213PS  WIDTH(R15), A0, right; \
	VMOVUPS      left, (DI); \
	VMOVUPS      right, WIDTH(DI); \
	ADDQ         tile_startStride(AX), R15; \
	ADDQ         tile_cStride(AX), DI

#define STEP(ROWS, F, step) \
	VMOVUPS (STEP_BYTES*step)(BX), B0; \
	VMOVUPS (STEP_BYTES*step+WIDTH)(BX), B1; \
	ROWS(F, step)

// HALF_PANEL leaves the sums of some rows in their registers, scales them, and goes to written.
#define HALF_PANEL(ROWS, run, prefetch) \
	ROWS(CLEAR, 0); \
	PCALIGN $32; \
run: \
	MOVQ lines+8(FP), R15; \
prefetch: \
	PREFETCHT1 (R12); \
	ADDQ $64, R12; \
	DECQ R15; \
	JNZ  prefetch; \
	STEP(ROWS, BEGIN_RUN, 0); \
	STEP(ROWS, MULTIPLY, 1); \
	STEP(ROWS, MULTIPLY, 2); \
	STEP(ROWS, MULTIPLY, 3); \
	STEP(ROWS, MULTIPLY, 4); \
	STEP(ROWS, MULTIPLY, 5); \
	STEP(ROWS, MULTIPLY, 6); \
	STEP(ROWS, MULTIPLY, 7); \
	VMOVAPS (DI), B0; \
	VMOVAPS WIDTH(DI), B1; \
	VPBROADCASTD ones<>(SB), A0; \
	ROWS(END_RUN, 0); \
	ADDQ $(4*const_runSteps), SI; \
	ADDQ $(STEP_BYTES*const_runSteps), BX; \
	ADDQ $STEP_BYTES, DI; \
	SUBQ $const_runSteps, CX; \
	JNZ  run; \
	MOVQ tile_colScales(AX), BX; \
	VMOVUPS (BX)(R14*1), B0; \
	VMOVUPS WIDTH(BX)(R14*1), B1; \
	LEAQ (R10)(R14*1), R15; \
	LEAQ (R11)(R14*1), DI; \
	ROWS(SCALE_AND_WRITE, 0); \
	JMP written

#define ADD_ZERO_PART(offset, sum) VPMADDUBSW offset(BX), Y14, Y15; VPADDW Y15, sum, sum

	LEAQ 63(SP), R8
	ANDQ $~63, R8
	LEAQ SUMS_BYTES(R8), R9

	// A row of zeros gives the part of each run that comes from inputZero.
	VPBROADCASTD zeroInputs<>(SB), Y14
	MOVQ         tile_b(AX), BX
	MOVQ         tile_steps(AX), CX
	MOVQ         R9, DI

zeroRun:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

zeroStep:
	ADD_ZERO_PART(0, Y0)
	ADD_ZERO_PART(32, Y1)
	ADD_ZERO_PART(64, Y2)
	ADD_ZERO_PART(96, Y3)
	ADDQ    $STEP_BYTES, BX
	DECQ    CX
	TESTQ   $(const_runSteps-1), CX
	JNZ     zeroStep
	VMOVDQA Y0, (DI)
	VMOVDQA Y1, 32(DI)
	VMOVDQA Y2, 64(DI)
	VMOVDQA Y3, 96(DI)
	ADDQ    $STEP_BYTES, DI
	TESTQ   CX, CX
	JNZ     zeroRun

	MOVQ tile_a(AX), SI
	MOVQ tile_rows(AX), DX
	MOVQ tile_start(AX), R10
	MOVQ tile_c(AX), R11
	MOVQ tile_ahead(AX), R12
	MOVQ tile_rowScales(AX), R13
	XORQ R14, R14

half:
	MOVQ  tile_b(AX), BX
	ADDQ  R14, BX
	LEAQ  (R9)(R14*1), DI
	MOVQ  tile_steps(AX), CX
	VXORPS A0, A0, A0
	CMPQ  DX, $5
	JLE   five
	HALF_PANEL(ROWS6, run6, prefetch6)

five:
	JNE four
	HALF_PANEL(ROWS5, run5, prefetch5)

four:
	CMPQ DX, $3
	JLE  three
	HALF_PANEL(ROWS4, run4, prefetch4)

three:
	JNE two
	HALF_PANEL(ROWS3, run3, prefetch3)

two:
	CMPQ DX, $1
	JEQ  one
	HALF_PANEL(ROWS2, run2, prefetch2)

one:
	HALF_PANEL(ROWS1, run1, prefetch1)

written:
	MOVQ   tile_steps(AX), CX
	SHLQ   $2, CX
	SUBQ   CX, SI
	XORQ   $(2*WIDTH%STEP_BYTES), R14
	JNZ    half
	ADDQ   $(6*ROW_BYTES), SI
	ADDQ   $(6*4), R13
	IMUL3Q $6, tile_startStride(AX), CX
	ADDQ   CX, R10
	IMUL3Q $6, tile_cStride(AX), CX
	ADDQ   CX, R11
	SUBQ   $6, DX
	JGT    half
	VZEROUPPER
	RET
