/* libsskin: smarticle collectives, after Savoie et al., Science Robotics 4, eaax4316 (2019). */
#ifndef SSKIN_SSKIN_H
#define SSKIN_SSKIN_H

#include <sskin/analysis.h>
#include <sskin/arena.h>
#include <sskin/behaviours.h>
#include <sskin/calibrate.h>
#include <sskin/columns.h>
#include <sskin/core.h>
#include <sskin/design.h>
#include <sskin/executor.h>
#include <sskin/fit.h>
#include <sskin/gait.h>
#include <sskin/io.h>
#include <sskin/model.h>
#include <sskin/piston.h>
#include <sskin/scenes.h>
#include <sskin/segment.h>
#include <sskin/steer.h>
#include <sskin/take.h>
#include <sskin/text.h>
#include <sskin/trial.h>

#endif
