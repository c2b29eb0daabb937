/* Looks for a lab's answers in what is about to be handed to students. */
#ifndef AUTHOR_LEAKS_H
#define AUTHOR_LEAKS_H

#include "author/bundle.h"

/* False if a file holds the whole body of a function that the lab's solutions have and its skeleton
 * has not, however it is indented, and in a comment too. */
bool leaks_are_absent(const Bundle *bundle, const Lab *lab, Error *error);

#endif
