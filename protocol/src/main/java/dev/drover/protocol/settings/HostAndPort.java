package dev.drover.protocol.settings;

/** A network address as settings and credentials spell it: HOST:PORT, or [IPV6]:PORT. */
public record HostAndPort(String host, int port) {
  public static final String LOOPBACK = "127.0.0.1";

  public HostAndPort {
    if (host.isEmpty() || !host.chars().allMatch(HostAndPort::isHostCharacter)) {
      throw new IllegalArgumentException("'" + host + "' is not a host name or address");
    }
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(port + " is not a port");
    }
  }

  /** Throws {@link IllegalArgumentException} unless the text is HOST:PORT. */
  public static HostAndPort parse(String text) {
    String address = text.strip();
    int colon = address.lastIndexOf(':');
    if (colon < 0) {
      throw new IllegalArgumentException("'" + address + "' has no port");
    }
    String host = address.substring(0, colon);
    if (host.startsWith("[") && host.endsWith("]")) {
      host = host.substring(1, host.length() - 1);
    } else if (host.indexOf(':') >= 0) {
      throw new IllegalArgumentException("'" + host + "' needs square brackets");
    }
    return new HostAndPort(host, Integer.parseInt(address.substring(colon + 1)));
  }

  @Override
  public String toString() {
    return (host.indexOf(':') < 0 ? host : "[" + host + "]") + ":" + port;
  }

  private static boolean isHostCharacter(int character) {
    return character < 128
        && (Character.isLetterOrDigit(character) || ".-_:%".indexOf(character) >= 0);
  }
}
