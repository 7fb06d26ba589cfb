#include "values/value.h"

#include "base/failure.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "dat/world.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every type passes through doubles, which hold whole numbers exactly up to here.
static const double LARGEST_WHOLE = 0x1p53 - 1;

static bool is_choice(dat_value_type type) { return type >= DAT_VALUE_METHOD; }
static bool is_whole(dat_value_type type) { return type == DAT_VALUE_INT32 || type == DAT_VALUE_INT64; }
static bool is_float(dat_value_type type) { return type == DAT_VALUE_FLOAT || type == DAT_VALUE_FLOAT3; }
static int width(dat_value_type type) { return type == DAT_VALUE_FLOAT3 || type == DAT_VALUE_DOUBLE3 ? 3 : 1; }

static const char *choice_name(dat_value_type type, int choice) {
    if (type == DAT_VALUE_BODY_TYPE) return dat_body_type_name((dat_body_type)choice);
    if (type == DAT_VALUE_JOINT_TYPE) return dat_joint_type_name((dat_joint_type)choice);
    if (type == DAT_VALUE_CONTACT) return dat_contact_name((dat_contact)choice);
    if (type == DAT_VALUE_SOLVER) return dat_solver_name((dat_solver)choice);
    if (type == DAT_VALUE_INTEGRATOR) return dat_integrator_name((dat_integrator)choice);
    return type == DAT_VALUE_METHOD ? dat_method_name((dat_method)choice) : dat_backend_name((dat_backend)choice);
}

_Static_assert(sizeof(dat_method) == sizeof(int), "a choice is copied as an int");

static const char *chosen_name(dat_value_type type, const void *value) {
    int choice;
    memcpy(&choice, value, sizeof choice);
    return choice_name(type, choice);
}

static bool store_choice(dat_value_type type, const char *name, void *value) {
    for (int choice = 0; choice_name(type, choice); ++choice) {
        if (strcmp(name, choice_name(type, choice)) != 0) continue;
        memcpy(value, &choice, sizeof choice);
        return true;
    }
    return false;
}

static bool fits(dat_value_type type, double number) {
    if (is_whole(type))
        return number == floor(number) && fabs(number) <= (type == DAT_VALUE_INT32 ? INT32_MAX : LARGEST_WHOLE);
    return !is_float(type) || fabs(number) <= FLT_MAX;
}

static bool store_numbers(dat_value_type type, const double numbers[3], void *value) {
    for (int i = 0; i < width(type); ++i)
        if (!fits(type, numbers[i])) return false;
    for (int i = 0; i < width(type); ++i) {
        if (type == DAT_VALUE_INT32)
            ((int32_t *)value)[i] = (int32_t)numbers[i];
        else if (type == DAT_VALUE_INT64)
            ((int64_t *)value)[i] = (int64_t)numbers[i];
        else if (is_float(type))
            ((float *)value)[i] = (float)numbers[i];
        else
            ((double *)value)[i] = numbers[i];
    }
    return true;
}

// The shortest decimal that rounds to `value`: 0.1 rather than 0.100000001.
static double shortest_decimal(float value) {
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; ++digits) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        double decimal = strtod(text, NULL);
        if ((float)decimal == value) return decimal;
    }
    return value;
}

static double load_number(dat_value_type type, const void *value, int i) {
    if (type == DAT_VALUE_INT32) return ((const int32_t *)value)[i];
    if (type == DAT_VALUE_INT64) return (double)((const int64_t *)value)[i];
    return is_float(type) ? shortest_decimal(((const float *)value)[i]) : ((const double *)value)[i];
}

bool dat_value_from_text(dat_value_type type, const char *text, void *value) {
    if (is_choice(type)) return store_choice(type, text, value);
    double numbers[3] = {0};
    return dat_parse_reals(text, numbers, width(type)) && store_numbers(type, numbers, value);
}

bool dat_value_from_json(dat_value_type type, const json_t *json, void *value) {
    if (is_choice(type)) return json_is_string(json) && store_choice(type, json_string_value(json), value);
    if (width(type) == 3 && json_array_size(json) != 3) return false;
    double numbers[3] = {0};
    for (int i = 0; i < width(type); ++i) {
        const json_t *number = width(type) == 3 ? json_array_get(json, (size_t)i) : json;
        if (!json_is_number(number)) return false;
        numbers[i] = json_number_value(number);
    }
    return store_numbers(type, numbers, value);
}

json_t *dat_value_to_json(dat_value_type type, const void *value) {
    if (is_choice(type)) return json_string(chosen_name(type, value));
    double first = load_number(type, value, 0);
    if (width(type) == 3) return json_pack("[fff]", first, load_number(type, value, 1), load_number(type, value, 2));
    return is_whole(type) ? json_integer((json_int_t)first) : json_real(first);
}

static void append(dat_phrase *phrase, const char *separator, const char *word) {
    size_t length = strlen(phrase->text);
    snprintf(phrase->text + length, sizeof phrase->text - length, "%s%s", separator, word);
}

dat_phrase dat_value_to_text(dat_value_type type, const void *value) {
    dat_phrase phrase = {""};
    if (is_choice(type)) {
        append(&phrase, "", chosen_name(type, value));
        return phrase;
    }
    for (int i = 0; i < width(type); ++i) {
        char number[32];
        snprintf(number, sizeof number, "%.7g", load_number(type, value, i));
        append(&phrase, i ? "," : "", number);
    }
    return phrase;
}

dat_phrase dat_value_expected(dat_value_type type) {
    switch (type) {
    case DAT_VALUE_INT32:
        return (dat_phrase){"a whole number of 32 bits"};
    case DAT_VALUE_INT64:
        return (dat_phrase){"a whole number"};
    case DAT_VALUE_FLOAT:
        return (dat_phrase){"a number that fits a float"};
    case DAT_VALUE_DOUBLE:
        return (dat_phrase){"a number"};
    case DAT_VALUE_FLOAT3:
        return (dat_phrase){"three numbers x,y,z that fit a float"};
    case DAT_VALUE_DOUBLE3:
        return (dat_phrase){"three numbers x,y,z"};
    case DAT_VALUE_METHOD:
    case DAT_VALUE_SOLVER:
    case DAT_VALUE_INTEGRATOR:
    case DAT_VALUE_CONTACT:
    case DAT_VALUE_BACKEND:
    case DAT_VALUE_BODY_TYPE:
    case DAT_VALUE_JOINT_TYPE:
        break;
    }
    dat_phrase phrase = {"one of"};
    for (int choice = 0; choice_name(type, choice); ++choice)
        append(&phrase, choice ? ", " : " ", choice_name(type, choice));
    return phrase;
}

dat_phrase dat_value_expected_for(dat_value_type type, const char *given) {
    dat_phrase phrase = dat_value_expected(type);
    dat_suggestion nearest = {.given = given};
    for (int choice = 0; given && is_choice(type) && choice_name(type, choice); ++choice)
        dat_suggestion_offer(&nearest, choice_name(type, choice));
    append(&phrase, "", nearest.text);
    return phrase;
}

int dat_value_from_flag(const char *flag, const char *text, dat_value_type type, void *value) {
    if (dat_value_from_text(type, text, value)) return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "--%s is '%s', expected %s", flag, text, dat_value_expected_for(type, text).text);
}
