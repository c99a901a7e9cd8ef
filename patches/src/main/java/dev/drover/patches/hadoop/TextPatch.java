package dev.drover.patches.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.patches.build.Patch;
import java.util.Arrays;

/**
 * Converts between Text and String with the JDK's intrinsics instead of a thread-local encoder and
 * its buffers. Most mappers spend a good part of their time here.
 */
@Patch("org.apache.hadoop.io.Text")
@SuppressWarnings("NullAway.Init")
abstract class TextPatch {
  @Patch.Existing byte[] bytes;
  @Patch.Existing int length;
  @Patch.Existing int textLength;

  @Patch.Replace
  public void set(String string) {
    byte[] encoded = string.getBytes(UTF_8);
    // Careless jobs use all of getBytes(), so the array keeps the size that the encoder gave it.
    int capacity = (int) (string.length() * 1.1f);
    while (capacity < encoded.length) {
      capacity = (int) Math.min(2L * capacity + 1, Integer.MAX_VALUE);
    }
    bytes = capacity == encoded.length ? encoded : Arrays.copyOf(encoded, capacity);
    length = encoded.length;
    textLength = string.length();
  }

  @Patch.Replace
  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }
}
