/* Did-you-mean. */
#ifndef SYSTEM_SPELLING_H
#define SYSTEM_SPELLING_H

/* The word of a null-ended list that was most likely meant by `typed`; null if none is close. */
const char *spelling_nearest(const char *typed, const char *const *known);

#endif
