package dev.drover.child.loading;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.function.Function;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * A job's class, ready to be defined by any number of loaders.
 *
 * @param bytes with the calls that {@link ClassRewriter} adds
 * @param location its jar or folder
 * @param manifest its jar's
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
record ClassFile(byte[] bytes, Statics statics, URL location, @Nullable Manifest manifest) {
  /** What a class keeps for as long as its loader lives. */
  enum Statics {
    /** Only constants, and no initializer. */
    NONE,
    /** Fields that can change, and no initializer. */
    UNINITIALIZED,
    /** An initializer that always gives the same values, and does nothing else. */
    PURE,
    /** An initializer of which that cannot be shown. */
    IMPURE
  }

  static String resourceName(String className) {
    return className.replace('.', '/') + ".class";
  }

  /**
   * Reads and examines a class.
   *
   * @param otherClasses gives the job's class of an internal name, or null for a library's
   */
  static ClassFile read(String name, URL url, Function<String, @Nullable ClassReader> otherClasses)
      throws IOException {
    URLConnection connection = url.openConnection();
    URL location;
    Manifest manifest = null;
    byte[] bytes;
    try (InputStream in = connection.getInputStream()) {
      bytes = in.readAllBytes();
      if (connection instanceof JarURLConnection jar) {
        location = jar.getJarFileURL();
        manifest = jar.getManifest();
      } else {
        String up = "../".repeat(name.split("\\.", -1).length - 1);
        location = URI.create(url.toString()).resolve("./" + up).toURL();
      }
    }
    try {
      ClassReader reader = new ClassReader(bytes);
      Statics statics = Purity.judge(reader, otherClasses);
      return new ClassFile(
          ClassRewriter.rewrite(reader, bytes, statics), statics, location, manifest);
    } catch (RuntimeException e) {
      // The JVM says best what is wrong with a damaged or too recent class. If it accepts the
      // class, nothing is known of it.
      SideEffects.noteLastingChange("the class " + name + " could not be examined");
      return new ClassFile(bytes, Statics.IMPURE, location, manifest);
    }
  }
}
