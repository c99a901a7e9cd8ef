package dev.drover.bridge.configuration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.protocol.message.Property;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.List;

/** Writes Hadoop's configuration format, without the DOM and transformer that Hadoop loads. */
public final class JobXml {
  public static final String FILE_NAME = "job.xml";

  private JobXml() {}

  /** Leaves out the properties that hold characters which XML forbids. */
  public static byte[] toBytes(List<Property> properties) {
    StringBuilder xml = new StringBuilder(160 * properties.size());
    xml.append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configuration>\n");
    for (Property property : properties) {
      if (canHold(property)) {
        appendEscaped(xml.append("<property><name>"), property.getName());
        appendEscaped(xml.append("</name><value>"), property.getValue());
        xml.append("</value><final>").append(property.getIsFinal()).append("</final>");
        if (property.getFromDefault()) {
          xml.append("<source>").append(Configurations.DEFAULT_SOURCE).append("</source>");
        }
        xml.append("</property>\n");
      }
    }
    return xml.append("</configuration>\n").toString().getBytes(UTF_8);
  }

  static boolean canHold(Property property) {
    return canHold(property.getName()) && canHold(property.getValue());
  }

  /** Returns a resource that, unlike a stream, keeps its sources and final marks on a reload. */
  static URL inMemory(String name, List<Property> properties) {
    byte[] xml = toBytes(properties);
    URLStreamHandler handler =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
              @Override
              public void connect() {}

              @Override
              public InputStream getInputStream() {
                return new ByteArrayInputStream(xml);
              }
            };
          }
        };
    try {
      return new URL("memory", null, -1, name, handler);
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean canHold(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < ' ' && c != '\t' && c != '\n' && c != '\r') || c >= 0xFFFE) {
        return false;
      }
    }
    return true;
  }

  private static void appendEscaped(StringBuilder xml, String text) {
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '<' || c == '>' || c == '&' || c == '\r') {
        xml.append(text, plainFrom, i).append("&#").append((int) c).append(';');
        plainFrom = i + 1;
      }
    }
    xml.append(plainFrom == 0 ? text : text.substring(plainFrom));
  }
}
