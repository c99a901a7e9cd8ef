package dev.drover.jobtracker.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.protocol.security.Secrets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Hides a token inside a cookie. Browsers send cookies to every port of a host, and a user's token
 * can submit jobs, so it must not travel as it is. The keys derive from the web token, so visitors
 * stay signed in when the JobTracker restarts.
 */
final class Seal {
  private static final String SIGNATURE = "HmacSHA256";
  private static final int TAG_BITS = 128;

  private final String secret;

  Seal(String secret) {
    this.secret = secret;
  }

  String close(String token) {
    byte[] nonce = Secrets.newSecret();
    try {
      return encode(nonce)
          + "."
          + encode(cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(token.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JDK has AES-GCM", e);
    }
  }

  Optional<String> open(String cookie) {
    if (!cookie.matches("[\\w-]{32}\\.[\\w-]{24,256}")) {
      return Optional.empty();
    }
    String[] parts = cookie.split("\\.", 2);
    Base64.Decoder base64 = Base64.getUrlDecoder();
    try {
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, base64.decode(parts[0]));
      return Optional.of(new String(cipher.doFinal(base64.decode(parts[1])), UTF_8));
    } catch (AEADBadTagException | IllegalArgumentException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JDK has AES-GCM", e);
    }
  }

  String formToken(String token) {
    return encode(sign("form " + token));
  }

  private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode, new SecretKeySpec(sign("cookie"), "AES"), new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  private byte[] sign(String text) {
    try {
      Mac mac = Mac.getInstance(SIGNATURE);
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), SIGNATURE));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JDK has " + SIGNATURE, e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
