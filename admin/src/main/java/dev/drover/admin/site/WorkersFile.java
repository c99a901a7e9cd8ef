package dev.drover.admin.site;

import dev.drover.protocol.UserException;
import dev.drover.protocol.security.PrivateFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code conf/workers}: SSH destinations, HOST or USER@HOST, and comments after #. */
public final class WorkersFile {
  /** Neither part may start with a hyphen or a dot, which ssh and paths would take for more. */
  private static final Pattern DESTINATION =
      Pattern.compile("(?:(\\w[\\w.-]{0,63})@)?([\\w:][\\w.:-]{0,252})");

  private static final Pattern SEPARATOR = Pattern.compile("[\\h\\v]+");

  /**
   * One entry of the file.
   *
   * @param destination what ssh is given
   * @param name the host alone, in lower case
   */
  public record Host(String destination, String name) {}

  private WorkersFile() {}

  /** Each host once, in order of first mention. A missing file lists none. */
  public static List<Host> read(Path file) {
    Map<String, Host> hosts = new LinkedHashMap<>();
    List<String> lines = Files.exists(file) ? PrivateFiles.read(file).lines().toList() : List.of();
    for (int index = 0; index < lines.size(); index++) {
      for (String word : SEPARATOR.split(lines.get(index).split("#", 2)[0], -1)) {
        Matcher matcher = DESTINATION.matcher(word);
        if (matcher.matches() && matcher.group(2).chars().filter(c -> c == ':').count() != 1) {
          String name = matcher.group(2).toLowerCase(Locale.ROOT);
          hosts.putIfAbsent(name, new Host(word, name));
        } else if (!word.isEmpty()) {
          throw new UserException(
              "%s, line %d: '%s' is not HOST or USER@HOST. Ports and other SSH options belong in ~/.ssh/config."
                  .formatted(file, index + 1, word));
        }
      }
    }
    return new ArrayList<>(hosts.values());
  }
}
