package dev.drover.protocol.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes and compares tokens and shuffle secrets. */
public final class Secrets {
  private static final int SECRET_BYTES = 24;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  public static byte[] newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    RANDOM.nextBytes(secret);
    return secret;
  }

  /** A secret that needs no quoting in a header, URL or file. */
  public static String newToken() {
    return HexFormat.of().formatHex(newSecret());
  }

  /** Takes the same time wherever the two differ. */
  public static boolean matches(String expected, String presented) {
    return MessageDigest.isEqual(presented.getBytes(UTF_8), expected.getBytes(UTF_8));
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  /** Tokens are random and long, so a fast hash without salt protects them. */
  static String hash(String token) {
    return HexFormat.of().formatHex(sha256().digest(token.getBytes(UTF_8)));
  }
}
