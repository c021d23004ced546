package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.http.RawHttp;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom the admin port turns away, and what it tells them. */
class AdminRefusalsTest extends AdminRig {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            open    | GET /api/bans   | Host: localhost:7778                                       | 200
            open    | GET /api/bans   | Host: [::1]:7778 & Origin: http://[::1]:7778               | 200
            open    | GET /api/bans   | Host: localhost & Origin: https://a.example & Sec-Fetch-Site: same-origin | 200
            open    | GET /api/bans   | Host: rebound.example:7778 & Sec-Fetch-Site: same-origin   | 403
            open    | GET /metrics    | Host: localhost.example                                    | 403
            open    | GET /metrics    | Host: 127.0.0.1.example                                    | 403
            open    | GET /health     | Host: node1.example                                        | 200
            open    | GET /api/bans   | Host: localhost:7778 & Sec-Fetch-Site: cross-site          | 403
            open    | GET /api/bans   | Host: localhost:7778 & Sec-Fetch-Site: same-site           | 403
            open    | POST /api/unban | Host: localhost:7778 & Origin: http://localhost:7777 & Content-Type: application/json | 403
            open    | POST /api/unban | Host: localhost:7778 & Origin: null & Content-Type: application/json | 403
            open    | POST /api/unban | Host: localhost:7778 & Content-Type: text/plain            | 415
            open    | POST /api/unban | Host: localhost:7778 & Content-Type: application/json      | 200
            open    | GET /api/unban  | Host: localhost:7778                                       | 405
            open    | OPTIONS /api/unban | Host: localhost:7778 & Origin: https://a.example        | 403
            open    | GET /api/bans?after=%zz | Host: localhost                                    | 400
            guarded | GET /api/bans   | Host: localhost                                            | 401
            guarded | GET /metrics    | Host: localhost                                            | 401
            guarded | POST /api/unban | Authorization: Bearer secre & Content-Type: application/json | 401
            guarded | GET /api/bans   | Host: node1.example & Authorization: Bearer secret         | 200
            guarded | GET /api/bans   | Authorization: Bearer secret & Sec-Fetch-Site: cross-site  | 403
            guarded | GET /ready      | Host: node1.example                                        | 200
            """)
    void onlyTheOperatorAndTheConsoleItselfMayCall(String port, String request, String headers, int status)
            throws IOException {
        int number = (port.equals("open") ? open : guarded).node().adminUrl().getPort();

        assertThat(RawHttp.exchange(number, request, "{\"account\": \"guest:nobody\"}", headers.split(" & ", -1)))
                .startsWith("HTTP/1.1 " + status)
                .doesNotContainIgnoringCase("access-control-allow");
    }

    @Test
    void wrongTokenIsToldApartFromAMissingOne() {
        AdminClient.Answer missing = new AdminClient(guarded.node(), "").ask("/api/bans");
        AdminClient.Answer wrong = new AdminClient(guarded.node(), "secre").ask("/api/bans");

        assertThat(missing.text()).contains("send admin.token");
        assertThat(wrong.text()).contains("not this node's admin.token").doesNotContain("secre");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/nothing                  |                                        | 404 | there is no route
            /api/zones?world=moon         |                                        | 404 | there is no map
            /api/entities?area=5,5,1,1    |                                        | 400 | lower corner first
            /api/entities?area=0,0,NaN,1  |                                        | 400 | X0,Y0,X1,Y1
            /api/entities/12              |                                        | 404 | no entity 12
            /api/players/ann              |                                        | 400 | must be an id
            /api/players/12/ledger        |                                        | 404 | no character 12
            /api/players?search=%00       |                                        | 400 | control characters
            /api/kick                     | {'player': '12', 'reason': 'x'}        | 404 | no character 12
            /api/kick                     | {'player': '12', 'why': 'x'}           | 400 | only player and reason
            /api/ban                      | {'account': 'ann', 'reason': 'x'}      | 400 | guest:NAME
            /api/ban                      | {'account': 'guest:x', 'reason': 'x'}  | 404 | no guest:x
            /api/announce                 | {'text': 'two\\nlines'}                | 400 | control characters
            /api/announce                 | {'text': 'x'} {}                       | 400 | not JSON
            /api/announce                 | []                                     | 400 | a JSON object
            /api/drain                    | {'node': 'node9:1'}                    | 404 | no node node9:1
            /api/commands/Gift            | {}                                     | 404 | only [sample.v1.Gift]
            /api/commands/sample.v1.Gift  | {}                                     | 400 | Idempotency-Key
            """)
    void badInputIsToldItsCause(String path, String body, int status, String cause) {
        AdminClient.Answer answer = body == null ? open.ask(path) : open.post(path, body);

        assertThat(answer.json().get("error").asText()).contains(cause);
        assertThat(answer.status()).isEqualTo(status);
    }
}
