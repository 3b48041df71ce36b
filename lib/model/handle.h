/* The model handle, for the files of this module. */
#ifndef SSKIN_MODEL_HANDLE_H
#define SSKIN_MODEL_HANDLE_H

#include "model/model.h"

/* Holds no pointer, so assignment copies it. */
struct sskin_model {
    model_settings settings;
    bool fitted; /* a fit made it, and left its evidence for planning to heed */
    double evidence[EVIDENCE_COUNT];
};

/* The rule between parameters: a robot is more than its two arms. */
sskin_status sskin_check_masses(double robot_mass, double arm_mass);

#endif
