#include "data/number.h"

#include "data/json_scan.h"

#include <math.h>
#include <openssl/bn.h>
#include <stdio.h>
#include <stdlib.h>

// Exponents are held below this; no text is long enough for its digits to matter beside it.
#define LARGEST_EXPONENT 100000000000000000LL

enum { WORD_DIGITS = 18, WIDEST_EXACT_DIFFERENCE = 2000 };

// sign × 0.DIGITS × 10^magnitude, where the digits have no zero at either end.
typedef struct Decimal {
    int sign;
    const char *first, *point; // the point is NULL unless it stands among the digits
    long long length, magnitude;
} Decimal;

static long long read_exponent(Str text) {
    long long exponent = 0;
    for (size_t i = 0; i < text.length && exponent < LARGEST_EXPONENT; i++)
        if (text.data[i] >= '0' && text.data[i] <= '9')
            exponent = exponent * 10 + (text.data[i] - '0');
    return str_starts_with(text, STR("-")) ? -exponent : exponent;
}

static Decimal read_decimal(Str number) {
    const char *first = NULL;
    const char *last = NULL;
    const char *point = NULL;
    size_t end = 0;
    for (; end < number.length && number.data[end] != 'e' && number.data[end] != 'E'; end++) {
        const char *at = number.data + end;
        if (*at == '.') {
            point = at;
        } else if (*at >= '1' && *at <= '9') {
            first = first ? first : at;
            last = at;
        }
    }
    if (!first)
        return (Decimal){0};
    if (!point)
        point = number.data + end;
    bool split = first < point && point < last;
    long long exponent = read_exponent(str_slice(number, end + 1, number.length));
    return (Decimal){.sign = number.data[0] == '-' ? -1 : 1,
                     .first = first,
                     .point = split ? point : NULL,
                     .length = last - first + 1 - split,
                     .magnitude = point - first + (first > point) + exponent};
}

// Zero past the last one.
static unsigned digit_at(const Decimal *decimal, long long index) {
    if (index >= decimal->length)
        return 0;
    const char *at = decimal->first + index;
    return (unsigned)(at[decimal->point && at >= decimal->point] - '0');
}

// The power of ten that the last digit stands for.
static long long last_place(const Decimal *decimal) {
    return decimal->magnitude - decimal->length;
}

bool number_is_valid(Str text) {
    size_t end = 0;
    return json_scan_number(text, &end) && end == text.length;
}

int number_compare(Str left, Str right) {
    Decimal a = read_decimal(left);
    Decimal b = read_decimal(right);
    if (a.sign != b.sign)
        return a.sign - b.sign;
    if (a.magnitude != b.magnitude)
        return a.magnitude > b.magnitude ? a.sign : -a.sign;
    for (long long i = 0; i < a.length || i < b.length; i++)
        if (digit_at(&a, i) != digit_at(&b, i))
            return digit_at(&a, i) > digit_at(&b, i) ? a.sign : -a.sign;
    return 0;
}

bool number_is_integer(Str number) {
    Decimal decimal = read_decimal(number);
    return last_place(&decimal) >= 0;
}

// The first `count` digits as a whole number, reduced by `modulus` on the way if there is one.
static BIGNUM *big_from_digits(const Decimal *decimal, long long count, const BIGNUM *modulus, BN_CTX *pool) {
    BIGNUM *big = BN_CTX_get(pool);
    if (!big)
        memory_exhausted();
    for (long long i = 0; i < count; i++)
        if (!BN_mul_word(big, 10) || !BN_add_word(big, digit_at(decimal, i)) ||
            (modulus && !BN_mod(big, big, modulus, pool)))
            memory_exhausted();
    return big;
}

static BN_CTX *open_pool(void) {
    BN_CTX *pool = BN_CTX_new();
    if (!pool)
        memory_exhausted();
    BN_CTX_start(pool);
    return pool;
}

static uint64_t word_from_digits(const Decimal *decimal, long long count, uint64_t modulus) {
    uint64_t word = 0;
    for (long long i = 0; i < count; i++)
        word = (word * 10 + digit_at(decimal, i)) % modulus;
    return word;
}

bool number_is_multiple(Str number, Str divisor) {
    Decimal a = read_decimal(number);
    Decimal b = read_decimal(divisor);
    long long zeros = last_place(&a) - last_place(&b);
    if (!a.sign || !b.sign || zeros < 0)
        return !a.sign;
    // Zeros only supply twos and fives, and the divisor has under four of those for each digit.
    long long count = a.length + (zeros < 4 * b.length ? zeros : 4 * b.length);
    if (b.length <= WORD_DIGITS) {
        uint64_t modulus = word_from_digits(&b, b.length, UINT64_MAX);
        return modulus && word_from_digits(&a, count, modulus) == 0;
    }
    BN_CTX *pool = open_pool();
    bool multiple = BN_is_zero(big_from_digits(&a, count, big_from_digits(&b, b.length, NULL, pool), pool));
    BN_CTX_free(pool);
    return multiple;
}

static long double approximate(const Decimal *decimal) {
    long double digits = (long double)word_from_digits(decimal, WORD_DIGITS, UINT64_MAX);
    return decimal->sign * digits * powl(10, (long double)(decimal->magnitude - WORD_DIGITS));
}

// In units of the power of ten `lowest`, where that takes WORD_DIGITS at most.
static long long scaled_word(const Decimal *decimal, long long lowest) {
    return decimal->sign * (long long)word_from_digits(decimal, decimal->magnitude - lowest, UINT64_MAX);
}

bool number_is_within(Str left, Str right, Str tolerance) {
    Decimal terms[] = {read_decimal(left), read_decimal(right), read_decimal(tolerance)};
    long long lowest = 0;
    long long highest = 0;
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        lowest = last_place(&terms[i]) < lowest ? last_place(&terms[i]) : lowest;
        highest = terms[i].magnitude > highest ? terms[i].magnitude : highest;
    }
    if (highest - lowest <= WORD_DIGITS)
        return llabs(scaled_word(&terms[0], lowest) - scaled_word(&terms[1], lowest)) <=
               scaled_word(&terms[2], lowest);
    if (highest - lowest > WIDEST_EXACT_DIFFERENCE)
        return number_compare(left, right) == 0 ||
               fabsl(approximate(&terms[0]) - approximate(&terms[1])) < approximate(&terms[2]);

    BN_CTX *pool = open_pool();
    BIGNUM *scaled[COUNT_OF(terms)];
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        scaled[i] = big_from_digits(&terms[i], terms[i].magnitude - lowest, NULL, pool);
        BN_set_negative(scaled[i], terms[i].sign < 0);
    }
    if (!BN_sub(scaled[0], scaled[0], scaled[1]))
        memory_exhausted();
    bool within = BN_ucmp(scaled[0], scaled[2]) <= 0;
    BN_CTX_free(pool);
    return within;
}

Str number_spell_integer(long long number, char space[NUMBER_SPELLING_SIZE]) {
    return (Str){space, (size_t)snprintf(space, NUMBER_SPELLING_SIZE, "%lld", number)};
}

Str number_spell(double number, char space[NUMBER_SPELLING_SIZE]) {
    if (fabs(number) < 1e15 && number == floor(number))
        return number_spell_integer((long long)number, space);
    int length = 0;
    // Any 15 digits survive a normal double, and 17 name every double.
    for (int digits = isnormal(number) ? 15 : 1; digits <= 17; digits++) {
        length = snprintf(space, NUMBER_SPELLING_SIZE, "%.*g", digits, number);
        if (strtod(space, NULL) == number)
            break;
    }
    return (Str){space, (size_t)length};
}
