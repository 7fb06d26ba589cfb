#include "setup/settings.h"

#include "base/failure.h"
#include "base/number.h"
#include "base/suggestion.h"
#include "values/world_parameters.h"

#include <math.h>
#include <string.h>

static int find_own_parameter(const dat_experiment *experiment, const char *name) {
    for (int i = 0; i < experiment->parameter_count; ++i)
        if (strcmp(name, experiment->parameters[i].name) == 0) return i;
    return -1;
}

static int parse_own_parameter(const dat_parameter *parameter, const char *text, double *value) {
    if (dat_parse_reals(text, value, 1) && *value >= parameter->least && *value <= parameter->most &&
        (!parameter->whole || *value == floor(*value)))
        return DAT_EXIT_DONE;
    return DAT_FAIL(DAT_EXIT_INPUT, "%s is '%s', expected a %snumber from %.10g to %.10g", parameter->name, text,
                    parameter->whole ? "whole " : "", parameter->least, parameter->most);
}

int dat_settings_apply_to_experiment(const dat_options *options, const dat_experiment *experiment, double *values) {
    for (int i = 0; i < experiment->parameter_count; ++i) values[i] = experiment->parameters[i].defaults[options->size];
    for (int i = 0; i < options->setting_count; ++i) {
        const dat_setting *setting = &options->settings[i];
        int own = find_own_parameter(experiment, setting->key);
        if (own >= 0)
            DAT_RETURN_IF_FAILED(parse_own_parameter(&experiment->parameters[own], setting->value, &values[own]));
    }
    return DAT_EXIT_DONE;
}

static int refuse_parameter(const dat_experiment *experiment, const char *name) {
    dat_suggestion nearest = {.given = name};
    for (int i = 0; i < experiment->parameter_count; ++i)
        dat_suggestion_offer(&nearest, experiment->parameters[i].name);
    for (int i = 0; i < dat_world_parameter_count; ++i) dat_suggestion_offer(&nearest, dat_world_parameters[i].name);
    return DAT_FAIL(DAT_EXIT_INPUT, "unknown parameter '%s'; --help lists them%s", name, nearest.text);
}

int dat_settings_apply_to_world(const dat_options *options, const dat_experiment *experiment, dat_world_def *world) {
    bool has_air = false, has_air_density = false;
    for (int i = 0; i < options->setting_count; ++i) {
        const dat_setting *setting = &options->settings[i];
        if (find_own_parameter(experiment, setting->key) >= 0) continue;
        const dat_world_parameter *parameter = dat_world_parameter_find(setting->key);
        if (!parameter) return refuse_parameter(experiment, setting->key);
        if (!dat_value_from_text(parameter->type, setting->value, (char *)world + parameter->offset))
            return DAT_FAIL(DAT_EXIT_INPUT, "%s is '%s', expected %s", setting->key, setting->value,
                            dat_value_expected_for(parameter->type, setting->value).text);
        DAT_RETURN_IF_FAILED(dat_world_parameter_check_given(parameter, world));
        if (parameter->offset == offsetof(dat_world_def, contact_radius) ||
            parameter->offset == offsetof(dat_world_def, query_radius))
            world->fit_radius = 0;
        has_air |= parameter->section == DAT_SECTION_AIR;
        has_air_density |= parameter->offset == offsetof(dat_world_def, air_density);
    }
    if (has_air && !has_air_density && world->air_density == 0) world->air_density = DAT_USUAL_AIR_DENSITY;
    return DAT_EXIT_DONE;
}
