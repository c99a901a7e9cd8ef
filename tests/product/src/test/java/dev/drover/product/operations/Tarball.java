package dev.drover.product.operations;

import dev.drover.harness.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/** The release that {@code mvn package} makes. */
final class Tarball {
  private Tarball() {}

  /** The name of the folder that it unpacks to. */
  static String folder() throws IOException {
    try (JarFile jar = new JarFile(Product.lib().resolve("daemon/drover-admin.jar").toFile())) {
      return "drover-"
          + jar.getManifest().getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION);
    }
  }

  static Path in(Path checkout) throws IOException {
    return checkout.resolve("target/" + folder() + ".tar.gz");
  }
}
