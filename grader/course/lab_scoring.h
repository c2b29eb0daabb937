/* How lab.yaml divides a part's points: among groups of cases, and among timed cases. Each holds a
 * share, not points, so that a course file can change what the part is worth. */
#ifndef COURSE_LAB_SCORING_H
#define COURSE_LAB_SCORING_H

#include "course/part.h"
#include "course/yaml_reader.h"

void lab_scoring_read_timing(YamlReader *reader, const yaml_node_t *node, Part *part);
/* Call it after the part's timing and habits are read: the groups divide what those leave. */
void lab_scoring_read_groups(YamlReader *reader, const yaml_node_t *list, Part *part);

#endif
