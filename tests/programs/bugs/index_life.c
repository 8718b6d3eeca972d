/* Counts the living cells above each cell, also in the top row. */
#include <stdio.h>

static int above(int grid[4][4], int row, int column)
{
#ifdef FIXED
    if (row == 0)
        return 0;
#endif
    return grid[row - 1][column]; /* bug: out-of-bounds board */
}

int main(void)
{
    int board[4][4] = {{0, 1, 0, 0}, {0, 0, 1, 0}, {1, 1, 1, 0}};
    int covered = 0;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            covered += above(board, row, column);
    printf("%d\n", covered);
    return 0;
}
