// `unset-locals`, on x86-64 Linux. Under -pg -mfentry every function calls __fentry__ before it makes
// its frame, and under -O0 all its variables are in that frame. So the stack is filled just before.
#include <stdlib.h>

extern "C" {

__attribute__((used, visibility("hidden"))) unsigned char lockcheck_fill[16];

__attribute__((constructor(101), no_instrument_function)) static void choose_fill() {
  const char* byte = getenv("LOCKCHECK_FILL");
  for (unsigned char& each : lockcheck_fill) each = byte ? (unsigned char)atoi(byte) : 0;
}

// -pg would otherwise start a profiler, and write its file.
__attribute__((no_instrument_function)) void __monstartup(unsigned long, unsigned long) {}
__attribute__((no_instrument_function)) void _mcleanup() {}
}

// It may change only registers that hold no argument. 320 bytes cover the saved registers, a frame
// whose size fits in a byte, and the red zone. A larger size is read from the function's own code.
asm(R"(
  .pushsection .text
  .globl __fentry__
  .type __fentry__, @function
__fentry__:
  movq (%rsp), %r11
  addq $3, %r11                # To the last byte of: push %rbp; mov %rsp, %rbp
1:
  incq %r11
  cmpb $0x41, (%r11)           # The bytes of a push are 0x41 and 0x50 to 0x57.
  je 1b
  movzbl (%r11), %r10d
  andl $0xf8, %r10d
  cmpl $0x50, %r10d
  je 1b
  movl (%r11), %r10d
  andl $0xffffff, %r10d
  cmpl $0xec8148, %r10d        # sub $size, %rsp
  movl $320, %r10d
  jne 2f
  addl 3(%r11), %r10d
  andl $-16, %r10d
2:
  negq %r10
  movups lockcheck_fill(%rip), %xmm15
3:
  movups %xmm15, (%rsp, %r10)
  addq $16, %r10
  jnz 3b
  ret
  .popsection
)");
