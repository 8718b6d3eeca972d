/* std::thread, with a lambda for its code. */
#include <thread>

template <class Function> int call(Function function)
{
    return function();
}

int main()
{
    int result = 0;
    std::thread thread([&result] {
        int four = call([] { return 4; });
        result = four + 1;
    });
    thread.join();
    return result;
}
