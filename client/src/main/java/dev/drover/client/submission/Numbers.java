package dev.drover.client.submission;

import dev.drover.protocol.UserException;
import org.apache.hadoop.conf.Configuration;

/** Reads numbers as Hadoop does, but names the key of one that is malformed. */
record Numbers(Configuration conf) {
  int integer(String key, int otherwise) {
    try {
      return conf.getInt(key, otherwise);
    } catch (NumberFormatException e) {
      throw malformed(key, "a whole number", e);
    }
  }

  long wide(String key, long otherwise) {
    try {
      return conf.getLong(key, otherwise);
    } catch (NumberFormatException e) {
      throw malformed(key, "a whole number", e);
    }
  }

  float fraction(String key, float otherwise) {
    try {
      return conf.getFloat(key, otherwise);
    } catch (NumberFormatException e) {
      throw malformed(key, "a number", e);
    }
  }

  private UserException malformed(String key, String expected, Exception cause) {
    return new UserException(
        "The setting %s is '%s'; expected %s.".formatted(key, conf.get(key), expected), cause);
  }
}
