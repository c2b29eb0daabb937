/* Who may open a results folder. It holds students' work and grades, so it is its owner's alone
 * unless it has been shared with a group. The mode of `store/` says which: a shared one is
 * set-group-ID and writable by its group.
 *
 * Whatever the umask, folders and files get the modes 700 and 600, or 2770 and 660 once they are
 * shared. The results folder itself gets that mode too, unless it holds files of the user's. */
#ifndef CLASS_ACCESS_H
#define CLASS_ACCESS_H

#include <sys/types.h>

#include "system/files.h"

/* Where `marks` writes its sheets, unless it is told otherwise. */
#define ACCESS_MARKS_FOLDER "marks"

/* The umask under which to write in the folder. */
mode_t access_mask(const char *root);
/* Gives the grader's own entries of the folder the right modes; with `deep`, all that is in them
 * too. The folder itself is changed only if it holds nothing else, since it may be someone's home.
 */
void access_enforce(const char *root, bool deep);
/* Opens the folder to that group, by name or number; with a null `group`, to its owner alone. */
bool access_share(const char *root, const char *group, Error *error);

#endif
