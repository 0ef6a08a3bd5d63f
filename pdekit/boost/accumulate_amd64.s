//go:build goexperiment.simd

#include "go_asm.h"
#include "textflag.h"

// ADD adds X0 to the histogram of feature f, counted from R12, at the bin that R11 points to for it.
#define ADD(f) \
	MOVBLZX f(R11), AX; \
	SHLL    $4, AX; \
	VPADDQ  (f*const_histogramBytes)(R12)(AX*1), X0, X1; \
	VMOVDQU X1, (f*const_histogramBytes)(R12)(AX*1)

// func accumulateAVX(histograms []histogram, rows []uint16, derivatives []sums, bins []uint8, stride int)
TEXT ·accumulateAVX(SB), NOSPLIT, $0-104
	MOVQ histograms_base+0(FP), DI
	MOVQ histograms_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ rows_len+32(FP), CX
	MOVQ derivatives_base+48(FP), R8
	MOVQ bins_base+72(FP), R9
	MOVQ stride+96(FP), R10
	LEAQ (SI)(CX*2), CX
	JMP  next

row:
	MOVWLZX    (2*const_lookAhead)(SI), AX
	LEAQ       (AX)(AX*1), BX
	IMULQ      R10, AX
	ADDQ       R9, AX
	PREFETCHT0 (R8)(BX*8)
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(DX*1)

	MOVWLZX (SI), R11
	LEAQ    (R11)(R11*1), BX
	VMOVDQU (R8)(BX*8), X0
	IMULQ   R10, R11
	ADDQ    R9, R11
	ADDQ    $2, SI
	MOVQ    DI, R12
	MOVQ    DX, BX
	CMPQ    BX, $8
	JB      four

eight:
	ADD(0); ADD(1); ADD(2); ADD(3); ADD(4); ADD(5); ADD(6); ADD(7)
	ADDQ $8, R11
	ADDQ $(8*const_histogramBytes), R12
	SUBQ $8, BX
	CMPQ BX, $8
	JAE  eight

four:
	TESTQ $4, BX
	JZ    two
	ADD(0); ADD(1); ADD(2); ADD(3)
	ADDQ  $4, R11
	ADDQ  $(4*const_histogramBytes), R12

two:
	TESTQ $2, BX
	JZ    one
	ADD(0); ADD(1)
	ADDQ  $2, R11
	ADDQ  $(2*const_histogramBytes), R12

one:
	TESTQ $1, BX
	JZ    next
	ADD(0)

next:
	CMPQ SI, CX
	JB   row
	RET
