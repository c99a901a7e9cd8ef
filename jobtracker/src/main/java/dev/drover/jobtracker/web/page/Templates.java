package dev.drover.jobtracker.web.page;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheException;
import com.github.mustachejava.reflect.Guard;
import com.github.mustachejava.reflect.MissingWrapper;
import com.github.mustachejava.reflect.ReflectionObjectHandler;
import dev.drover.jobtracker.web.access.Masking;
import dev.drover.jobtracker.web.access.Visitor;
import dev.drover.protocol.http.Response;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills the templates. Every value is escaped, and loses the password of any URL in it. */
public final class Templates {
  record Frame(String title, boolean live, List<Link> navigation, Optional<Account> account) {}

  record Account(String user, String formToken) {}

  private final DefaultMustacheFactory factory =
      new DefaultMustacheFactory("dev/drover/jobtracker/web/templates") {
        @Override
        public void encode(String value, Writer writer) {
          super.encode(Masking.urls(value), writer);
        }
      };

  public Templates() {
    factory.setObjectHandler(
        new ReflectionObjectHandler() {
          @Override
          protected MissingWrapper createMissingWrapper(String name, List<Guard> guards) {
            throw new MustacheException("A template uses '" + name + "', which its model lacks");
          }
        });
  }

  public Response render(Page page, @Nullable Visitor visitor) {
    Frame frame =
        new Frame(
            page.title(),
            page.live(),
            List.of(
                Link.among("Overview", "/", page.section()),
                Link.among("Jobs", "/jobs", page.section()),
                Link.among("Workers", "/workers", page.section())),
            Optional.ofNullable(visitor)
                .map(known -> new Account(known.caller().name(), known.formToken())));
    StringWriter html = new StringWriter();
    factory.compile(page.template() + ".html").execute(html, new Object[] {frame, page.model()});
    return Response.html(html.toString());
  }
}
