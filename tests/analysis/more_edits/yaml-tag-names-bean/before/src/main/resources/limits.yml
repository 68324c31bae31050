visitor: !!yard.StayLimit
  longest: 2d
