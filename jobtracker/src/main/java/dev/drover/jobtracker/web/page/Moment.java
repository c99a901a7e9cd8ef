package dev.drover.jobtracker.web.page;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A time, in UTC until the page's script puts it into the reader's zone. */
record Moment(long millis) {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  String iso() {
    return Instant.ofEpochMilli(millis).toString();
  }

  String utc() {
    return FORMAT.format(Instant.ofEpochMilli(millis));
  }
}
