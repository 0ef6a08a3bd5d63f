//go:build goexperiment.simd

#include "textflag.h"

TEXT ·controlWord(SB), NOSPLIT, $0-4
	STMXCSR ret+0(FP)
	RET

TEXT ·setControlWord(SB), NOSPLIT, $0-4
	LDMXCSR word+0(FP)
	RET
