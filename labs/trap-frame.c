/* What does a call into the kernel push, and where?
 *
 * Nothing, on the program's stack. The kernel has a stack of its
 * own, and keeps all of the program's registers there in a trap
 * frame. In the stepper, k shows it.
 */
long own_write(int descriptor, const char *bytes,
               long count); /* in the .S file */

int main(void)
{
    char greeting[] = "hello\n";
    long written = own_write(1, greeting, 6);
    long refused = own_write(7, greeting, 6);
    return written == 6 && refused < 0 ? 0 : 1;
}
