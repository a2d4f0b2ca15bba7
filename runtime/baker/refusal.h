/* How the baker gives up on a mesh. docs/limits.md lists the limits. */
#pragma once

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
    int line = 0;
};

#ifdef __MINGW32__
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif

[[noreturn]] __attribute__((format(PRINTF_STYLE, 1, 2))) inline void refuse(const char *format, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    throw Refusal(message);
}

/* Counts the work that can grow faster than the mesh does. */
class Budget
{
  public:
    void spend(double steps)
    {
        spent += steps;
        if (spent > MOST_STEPS) refuse("the mesh is too intricate: the limit is %.0f steps to bake it", MOST_STEPS);
    }

    bool is_half_spent() const { return spent > MOST_STEPS / 2; }

  private:
    static constexpr double MOST_STEPS = 1e9;
    double spent = 0;
};
