// Correct C++ that a check written for C might take for a bug. It exits with 0.
#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

struct Empty {};
struct Padded {
    char letter;
    double number;
};
struct Left {
    int left = 1;
    virtual int side() const { return left; }
    virtual ~Left() = default;
};
struct Right {
    long right = 2;
    virtual long other() const { return right; }
    virtual ~Right() = default;
};
struct Both : Left, Right {
    char tail[3] = "ab";
    long other() const override { return left + right + tail[1] - 'b'; }
};
struct Top {
    int top = 4;
};
struct West : virtual Top {
    int west = 5;
};
struct East : virtual Top {
    int east = 6;
};
struct Bottom : West, East {
    Bottom(int value) { top = value; }
};

class Buffer {
    int size;
    int *data;

  public:
    explicit Buffer(int count) : size(count), data(new int[count]()) {}
    Buffer(const Buffer &other) : size(other.size), data(new int[size])
    {
        std::memcpy(data, other.data, size * sizeof *data);
    }
    Buffer(Buffer &&other) noexcept : size(other.size), data(other.data) { other.data = nullptr; }
    ~Buffer() { delete[] data; }
    int &operator[](int index) { return data[index]; }
    Buffer operator+(Buffer other) const
    {
        for (int i = 0; i < size; i++)
            other[i] += data[i];
        return other;
    }
};

struct Counter {
    int *count;
    ~Counter() { ++*count; }
};
struct Problem {
    int code;
    char unset[8];
};
struct Fails {
    Fails() { throw 3; }
};

static int tagged(Empty, int value, Padded padded) { return value + padded.letter - 'a'; }
template <typename... T> int total(T... values) { return (values + ...); }
static void set(int &out, int &&in) { out = in; }
static std::pair<int, int> divide(int a, int b) { return {a / b, a % b}; }
static const int &larger(const int &a, const int &b) { return a < b ? b : a; }

static int classes()
{
    Both both;
    Right *right = &both, *made = new Both;
    Bottom bottom(7);
    East &east = bottom;
    long (Right::*method)() const = &Right::other;
    int Left::*field = &Left::left;
    int result = (right->*method)() + made->other() + east.top + both.*field +
                 dynamic_cast<Left *>(made)->side();
    delete made;
    Padded padded;
    padded.letter = 'a';
    return result + tagged({}, total(1, 'a' - 'a', 2L), padded) - 18;
}

static int memory()
{
    Buffer a(3), b(a);
    b[2] = 2;
    Buffer c = a + b + Buffer(3);
    int count = 0;
    delete[] new Counter[2]{{&count}, {&count}};
    alignas(Both) char room[sizeof(Both)];
    Both *placed = new (room) Both;
    count += placed->side();
    placed->~Both();
    std::string *text = new std::string("x");
    count += text->size();
    delete text;
    delete std::make_unique<int>(1).release();
    delete new (std::nothrow) int;
    /* The library frees this block, and then uses its bytes itself. */
    std::unique_ptr<int[]>(new int[40]).reset();
    std::vector<int> zeros(40);
    for (int zero : zeros)
        count += zero;
    return c[2] + count - 6;
}

static int exceptions()
{
    int result = 0;
    for (int round = 0; round < 2; round++) {
        try {
            int count = 0;
            Counter inner{&count}, outer{&result};
            Problem problem;
            problem.code = 1;
            if (round)
                new Fails;
            throw problem;
        } catch (Problem problem) {
            result += problem.code;
        } catch (...) {
            try {
                throw;
            } catch (int code) {
                result += code;
            }
        }
    }
    return result - 6;
}

static int library()
{
    int quotient, rest, copy, filled[4];
    std::tie(quotient, rest) = divide(7, 7);
    auto [one, zero] = divide(3, 3);
    std::fill(filled, filled + 4, 0);
    std::function<void(int)> store = [&](int value) { set(copy, value + filled[3]); };
    store(0);
    const std::string &kept = std::string("temporary") + "!";
    std::array<char, 4> letters;
    letters[0] = 0;
    std::optional<Padded> none;
    std::vector<Padded> list;
    list.push_back({'a', 1});
    list.emplace_back();
    return quotient - one + rest + zero + copy + letters[0] + none.has_value() + list[1].letter +
           larger(kept.size(), 3) - 10;
}

int main() { return classes() || memory() || exceptions() || library(); }
