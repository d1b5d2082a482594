"""What Chromium and Firefox each do in their own way. Neither may use the network."""
import os
import shutil

from selenium import webdriver

HEIGHT = 900


class Chromium(webdriver.Chrome):
    FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --no-proxy-server
        --disable-dev-shm-usage --disable-smooth-scrolling --process-per-site
        --disable-features=SpareRendererForSitePerProcess,RenderDocument"""

    def __init__(self, driver):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in self.FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        super().__init__(service=webdriver.chrome.service.Service(driver), options=options)

    def set_theme(self, theme):
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def set_size(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def take_errors(self):
        return self.get_log("browser")


class Firefox(webdriver.Firefox):
    # geckodriver itself turns off updates, telemetry and safe browsing.
    PREFERENCES = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "dom.push.connection.enabled": False,
        "media.gmp-manager.updateEnabled": False,
        "dom.ipc.processPrelaunch.enabled": False,
    }

    def __init__(self, driver):
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        options.add_argument("-headless")
        for name, value in self.PREFERENCES.items():
            options.set_preference(name, value)
        # WebDriver has no command for the theme, a phone's width or the console. This flag lets
        # the methods below ask the browser's own window.
        service = webdriver.firefox.service.Service(
            driver, service_args=["--allow-system-access"], log_path=os.devnull
        )
        super().__init__(service=service, options=options)

    def ask_window(self, script, *arguments):
        with self.context(self.CONTEXT_CHROME):
            return self.execute_script(script, *arguments)

    def set_theme(self, theme):
        context = "gBrowser.selectedBrowser.browsingContext"
        self.ask_window(f"{context}.prefersColorSchemeOverride = arguments[0]", theme)

    def set_size(self, width, height):
        self.set_window_size(max(width, 1300), height + 200)
        style = f"width: {width}px; height: {height}px; place-self: start"
        self.ask_window("gBrowser.selectedBrowser.style.cssText = arguments[0]", style)

    def take_errors(self):
        return self.ask_window(
            """const messages = Services.console.getMessageArray();
            Services.console.reset();
            return messages.filter((message) => message instanceof Ci.nsIScriptError &&
                message.sourceName.startsWith("file:")).map(String);"""
        )


ENGINES = {"chromium": Chromium, "firefox": Firefox}
