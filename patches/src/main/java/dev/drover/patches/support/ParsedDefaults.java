package dev.drover.patches.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's {@code *-default.xml} files as the build parsed them. Each is stored as text in which
 * every property has four fields, each ended by a zero: name, value, final and tags.
 */
public final class ParsedDefaults {
  public static final int FIELDS = 4;
  public static final char FIELD_END = 0;

  private static final String[] NONE = {};
  private static final Map<String, String[]> BY_URL = new ConcurrentHashMap<>();

  private ParsedDefaults() {}

  /** The checksum in the name keeps another file of the same name from being taken for it. */
  public static String fileName(JarEntry xml) {
    return xml.getName() + '.' + Long.toHexString(xml.getCrc());
  }

  /** Returns the fields, of which an empty one is absent, or null if the file must be parsed. */
  public static String @Nullable [] find(URL url) {
    String location = url.toString();
    if (!location.startsWith("jar:file:")) {
      return null;
    }
    String[] fields = BY_URL.get(location);
    if (fields == null) {
      fields = read(url);
      BY_URL.put(location, fields);
    }
    return fields.length == 0 ? null : fields;
  }

  private static String[] read(URL url) {
    try {
      JarURLConnection connection = (JarURLConnection) url.openConnection();
      connection.setUseCaches(false);
      try (JarFile jar = connection.getJarFile();
          InputStream in =
              ParsedDefaults.class.getResourceAsStream(
                  fileName(jar.getJarEntry(connection.getEntryName())))) {
        if (in == null) {
          return NONE;
        }
        String text = new String(in.readAllBytes(), UTF_8);
        return text.substring(0, text.length() - 1).split(String.valueOf(FIELD_END), -1);
      }
    } catch (IOException e) {
      // Hadoop's parser meets the same fault, and reports it.
      return NONE;
    }
  }
}
