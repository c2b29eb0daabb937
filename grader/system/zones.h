/* Time zones, from the system's database. */
#ifndef SYSTEM_ZONES_H
#define SYSTEM_ZONES_H

#include <glib.h>

#include "support/text.h"

/* Whether the database has a zone of that name, such as "Europe/Paris". */
bool zone_exists(const char *zone);
/* By its name or its offset; UTC for null. It lasts as long as the process. Null if there is none.
 */
GTimeZone *zone_named(const char *name);
/* The instant at which that zone's clocks show `local`, which is in seconds as if it were UTC. In
 * the hour that comes twice, `latest` chooses. */
gint64 zone_instant(GTimeZone *zone, gint64 local, bool latest);
/* The offset from UTC that someone means by writing `text` after the time `local`: "-04:00", "EDT"
 * or "America/New_York". An abbreviation means what it does in or near the zone `home`, which may
 * be null. One that still has several meanings is refused, unless `takes_any_meaning`. */
bool zone_offset(const char *text, gint64 local, const char *home, bool takes_any_meaning,
                 long *offset, Error *error);

#endif
