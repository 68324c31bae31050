package yard.app;

@org.springframework.stereotype.Component
public class Desk {}
