// A stack machine whose dense switch runs a Collatz program, each thread at its own place.
#include "example.cuh"

enum Opcode : uint8_t {
    push,
    copy,
    swap,
    over,
    add,
    multiply,
    halve,
    low_bit,
    equal,
    jump_if,
    jump,
    halt
};

// The stack holds the steps taken and the current number.
__constant__ uint8_t program[] = {
    copy,  push,    1,        equal, jump_if, 28,           // 0: stop at one
    swap,  push,    1,        add,   swap,                  // 6: count a step
    copy,  low_bit, jump_if,  18,                           // 11: choose a rule
    halve, jump,    0,                                      // 15: even
    push,  3,       multiply, push,  1,       add, jump, 0, // 18: odd
    halt,  halt,                                            // 26: never reached
    over,  halt,                                            // 28: the answer
};

__global__ void interpret(int first, int *answers, int *executed) {
    int stack[6] = {0, first + int(threadIdx.x)}, top = 1, pc = 0, count = 0;
    for (bool running = true; running; count++) {
        switch (program[pc++]) {
        case push:
            stack[++top] = program[pc++];
            break;
        case copy:
            top++;
            stack[top] = stack[top - 1];
            break;
        case swap:
            exchange(stack[top], stack[top - 1]);
            break;
        case over:
            top++;
            stack[top] = stack[top - 2];
            break;
        case add:
            top--;
            stack[top] += stack[top + 1];
            break;
        case multiply:
            top--;
            stack[top] *= stack[top + 1];
            break;
        case halve:
            stack[top] /= 2;
            break;
        case low_bit:
            stack[top] &= 1;
            break;
        case equal:
            top--;
            stack[top] = stack[top] == stack[top + 1];
            break;
        case jump_if:
            pc = stack[top--] ? program[pc] : pc + 1;
            break;
        case jump:
            pc = program[pc];
            break;
        default:
            running = false;
        }
    }

    answers[threadIdx.x] = stack[top];
    executed[threadIdx.x] = count;
}

int main() {
    Buffer<int> answers(40), executed(40);
    interpret<<<1, 40>>>(1, answers, executed);
    answers.print("steps");
    executed.print("instructions");
    printf("27 takes %d steps\n", answers.host[26]);
    return 0;
}
