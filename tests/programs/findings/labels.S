/* Correct assembly that goes from one label into the next, and keeps registers across recursion. */
#include "../bugs/common/words.h"

main:   xor     %ecx, %ecx
1:      mov     row0(, CX, 4), %eax     /* a table with a label for each row */
        add     point(, CX, 4), %eax    /* a group with a label for each member */
        add     tail - 8(, CX, 4), %eax /* the index counts from 2 */
        inc     %ecx
        cmp     $3, %ecx
        jb      1b
        mov     row1, %eax
        add     y, %eax
        add     z, %eax
        add     tail, %eax

        mov     first, %eax             /* a group without a name, cleared byte by byte */
        add     second, %eax
        xor     %ecx, %ecx
3:      movb    $0, first(CX)
        inc     %ecx
        cmp     $8, %ecx
        jb      3b

        movb    $'7', digit             /* a text with a place for a digit */
        mov     $text, %edx
2:      inc     DX
        cmpb    $0, (DX)
        jne     2b

        movw    $1, low                 /* the halves of one number */
        movw    $2, high
        mov     low, %eax
        add     $0x10000, %eax
        mov     %eax, low
        mov     %eax, both              /* one store, and then two reads */
        add     %eax, both
        mov     upper, %ax

        movl    $9, sentinel            /* a search that ends at a sentinel */
        mov     $keys - 4, %edx
4:      add     $4, DX
        mov     (DX), %eax
        cmp     sentinel, %eax
        jne     4b
        xor     %ecx, %ecx
5:      mov     keys(, CX, 4), %eax     /* the largest is kept in the last place */
        cmp     sentinel, %eax
        cmovl   sentinel, %eax
        mov     %eax, sentinel
        inc     %ecx
        cmp     $4, %ecx
        jb      5b
        xor     %ecx, %ecx
6:      mov     sentinel, %eax          /* the last is taken from each, and from itself */
        cmp     $4, %ecx
        jae     7f
        sub     %eax, keys(, CX, 4)
        inc     %ecx
        jmp     6b
7:      mov     $3, %ecx
        movl    $8, keys(, CX, 4)       /* the last, by its index */

        movl    $1, fourth              /* one store fills both labels */
        movd    %ecx, %xmm0
        movups  %xmm0, three
        movb    $3, column
        movw    $0x0201, line
        movb    $3, column
        movw    $0, line

        mov     $5, %eax
        call    pair
        mov     $row0, %edx
        mov     $3, %eax
        call    extremes
        test    %ecx, %ecx
        mov     $3, %eax
        xor     %ecx, %ecx
        call    leaves
        lea     -7(CX), %eax
        ret

/* Two Fibonacci numbers, in ax and cx. */
pair:   mov     $1, %ecx
        test    %eax, %eax
        jz      1f
        dec     %eax
        call    pair
        xchg    %eax, %ecx
        add     %eax, %ecx
1:      ret

/* The least of ax numbers at dx, in cx. */
extremes:
        mov     (DX), %ecx
        dec     %eax
        jz      1f
        add     $4, DX
        call    extremes
        sub     $4, DX
        cmp     (DX), %ecx
        cmovg   (DX), %ecx
1:      ret

/* Counts its calls in cx. */
leaves: test    %eax, %eax
        jz      1f
        dec     %eax
        call    leaves
        inc     %ecx
        call    leaves
        inc     %eax
1:      ret

        .data
row0:   .long   1, 2
row1:   .long   3, 4, 5, 6
point:
x:      .long   1, 1
y:      .long   2
z:      .long   3
before: .long   1, 2
tail:   .long   3, 4, 5, 6
text:   .ascii  "Result: "
digit:  .asciz  "0"
first:  .long   1
second: .long   2
low:    .short  0
high:   .short  0
both:   .short  0
upper:  .short  0
keys:   .long   10, 20, 30
sentinel:
        .long   0
three:  .long   1, 2, 3
fourth: .long   4
line:   .byte   0
column: .byte   0
