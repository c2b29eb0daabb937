/* Did-you-mean. */
#ifndef SYSTEM_SPELLING_H
#define SYSTEM_SPELLING_H

/* The one of a null-ended list that `typed` is most likely a slip for; null if none is close. */
const char *spelling_nearest(const char *typed, const char *const *known);

#endif
