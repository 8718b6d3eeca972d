// A correct program with what a first course in C++ has.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace shapes {
struct Shape {
    static int made;
    int id = ++made;
    virtual ~Shape() {}
    virtual int area() const = 0;
};
int Shape::made;

class Square : public Shape {
    int side;

  public:
    explicit Square(int length) : side(length) {}
    int area() const override { return side * side; }
};
} // namespace shapes

struct Guard {
    const char *name;
    ~Guard() { std::cout << name << " ends\n"; }
};

static void increment(int &x) { x++; }

template <typename T> T twice(T value) { return value + value; }

std::string greet(std::string name, int times)
{
    std::string result;
    for (int i = 0; i < times; i++)
        result += "hello " + name;
    return result;
}

int sum(const std::vector<int> &numbers, std::pair<int, int> ends, int extra)
{
    int total = ends.first + ends.second + extra;
    for (int number : numbers)
        total += number;
    return total;
}

int descend(int depth)
{
    if (depth == 0)
        throw std::runtime_error("bottom");
    return descend(depth - 1) + 1;
}

void guarded()
{
    Guard guard{"guard"};
    descend(2);
}

int main()
{
    int n = 1;
    increment(n);
    shapes::Square square(3);
    shapes::Shape *other = new shapes::Square(twice(n));
    std::vector<int> numbers{3, 1, 2};
    std::sort(numbers.begin(), numbers.end(), [n](int a, int b) { return a * n < b * n; });
    std::vector<std::string> words{"one", "a word that is too long for the string itself"};
    std::map<std::string, int> ages{{"Ada", 36}};
    std::string text = greet("you", 2);
    auto owned = std::make_unique<int>(4);
    std::istringstream input("7");
    int read;
    input >> read;
    try {
        guarded();
    } catch (const std::exception &error) {
        std::cout << error.what() << '\n';
    }
    try {
        n = numbers.at(9);
    } catch (const std::out_of_range &) {
        n = square.area() + other->area();
    }
    delete other;
    std::cout << text << ' ' << n << ' ' << sum(numbers, {read, *owned}, ages["Ada"]) << std::endl;
}
