"""The guard in front of every request, and the headers that confine the page."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kinecue.live.guard import Guard

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Guarded:
    """A token comes in the address once, and is kept in a cookie from then on."""

    def __init__(self, app: ASGIApp, guard: Guard) -> None:
        self._app, self._guard = app, guard

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def confined(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = HTTPConnection(scope)
        cookie = f"kinecue-{scope['server'][1]}"  # Browsers share cookies between the ports of a host.
        shown = request.query_params.get("token")
        token = shown or request.cookies.get(cookie)
        refusal = self._guard.refusal(request.headers.get("host"), request.headers.get("origin"), token)
        app: ASGIApp | Response = self._app
        if refusal and scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if refusal:
            app = PlainTextResponse(refusal, 403)
        elif shown and self._guard.token and scope["path"] == "/":
            app = RedirectResponse("/", 303)
            app.set_cookie(cookie, shown, httponly=True, samesite="lax")
        return await app(scope, receive, confined)
