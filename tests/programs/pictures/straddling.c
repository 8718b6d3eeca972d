/* A leaf whose array is too large for the red zone, so on x86-64 rsp points into the array. */
int leaf(void)
{
    int numbers[100] = {0};
    return numbers[99];
}

int main(void)
{
    return leaf();
}
