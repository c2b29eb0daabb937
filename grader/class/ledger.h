/* Adds downloads to the ledger, the file in which a results folder keeps every hand-in and every
 * decision. Its fields are:
 *
 *   course_file, roster  each one's `path` and `sha256`
 *   labs                 for each lab: its `seed`, whether that is a `secret`, its `groups`, its
 *                        lists of `times`, and the `round` that --again advances
 *   downloads            each one's `path`, `layout`, `labs` and `notes`; and as `passed_over`, its
 *                        answers to labs that were not graded from it
 *   hand_ins             one for each attempt and lab: see intake/hand_in.h
 *   overrides            every one ever made, in order, each with the hashes of the `content`, the
 *                        `written` answers and the `lab_version` that it was about. One from a
 *                        sheet has its `row`'s key and the `sheet`'s path
 *   marks                the same for written answers: each has a `question`, the hash of its
 *                        `answer`, and the comment as `reason`
 *   matches              whose a submission is, in order: `lab`, `layout`, `student`, and `people`,
 *                        `nobody` or `removed`; `author` and `at`
 *   marking_secret       a random number behind the keys and codes in sheets of marks
 *   participants         the person behind each Moodle participant id
 *   sequence             a count that grows with each download that brings something new */
#ifndef CLASS_LEDGER_H
#define CLASS_LEDGER_H

#include <jansson.h>

/* Adds what download_read found, and takes nothing away. The same download again changes nothing.
 */
void ledger_add(json_t *ledger, const json_t *download);
/* Takes out what was handed in under that id, for one lab or, if `lab` is null, for all. Others who
 * share a hand-in keep it. Returns how many there were. */
size_t ledger_remove(json_t *ledger, const char *id, const char *lab);

#endif
