package yard.app;

@org.springframework.stereotype.Component
public class Desk { @org.springframework.beans.factory.annotation.Value("#{T(yard.Codes).SHUT}") public int code; }
