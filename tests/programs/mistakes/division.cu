// No processor traps on this: Arm never does, and the compiler takes 0 / x for 0.
// status: 136
int main(int argument_count, char **) {
    int threads = argument_count - 1;
    // expect crash: divides an integer by zero
    return 0 / threads;
}
